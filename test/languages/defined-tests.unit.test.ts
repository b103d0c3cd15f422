import { expect, test } from "vitest";
import { definedTests } from "../../src/languages/defined-tests.ts";

test.each([
  [
    "test_a.py",
    `
def test_plain():
    def test_inner(): pass
async def test_async(): pass
@pytest.mark.parametrize("word", ["skip"])
def test_each(word): pass
@pytest.mark.skipif(True, reason="")
def test_marked(): pass
@pytest.fixture
def test_data(): pass
def test_skips(): pytest.skip()
def test_query(): cursor.skip(2)
class Helper:
    def test_not_collected(self): pass
class Cases(unittest.TestCase):
    def test_method(self): pass
@unittest.skip("")
class TestOff:
    def test_off(self): pass
`,
    ["test_plain", "test_async", "test_each", "test_query", "test_method"],
  ],
  ["test_off.py", "pytestmark = pytest.mark.skip\ndef test_a(): pass\n", []],
  ["test_broken.py", "\uFEFFdef test_a():\r\n    x = = 1\r\n\r\ndef test_b(): pass\r\n", ["test_a", "test_b"]],
  [
    "a.test.ts",
    `
test("it's \\"plain\\"", () => {});
describe("suite", () => { it(\`inner\`, async (): Promise<void> => {}); });
test("query", () => { cursor.skip(2); });
test(\`computed \${n}\`, () => {});
test.each([1])("each %i", () => {});
test.skip("skipped", () => {});
test("pending");
test("option", { skip: isWindows }, () => {});
test("skips", (t) => t.skip());
it("skips too", function () { this.skip(); });
describe.skip("off", () => { it("under", () => {}); });
if (isWindows) test("conditional", () => {});
function shared() { it("perhaps", () => {}); }
const later = () => { it("perhaps too", () => {}); };
`,
    ['it\'s "plain"', "inner", "query"],
  ],
  ["focus.test.js", 'it.only("this", () => {}); it("not that", () => {});', ["this"]],
  ["broken.test.js", 'test("a", () => { let = = 1; });\ntest("b", () => {});', ["a", "b"]],
  [
    "a_test.go",
    `package a
func TestA(t *testing.T) {}
func TestMain(m *testing.M) {}
func Testify(t *testing.T) {}
func TestOff(t *testing.T) { t.Skip() }`,
    ["TestA"],
  ],
  [
    "lib.rs",
    `#[cfg(test)] mod tests { #[test] fn a() {} #[tokio::test] async fn b() {} #[test] #[ignore] fn c() {} fn d() {} }
#[cfg(windows)] mod other { #[test] fn e() {} }`,
    ["a", "b"],
  ],
  ["ATest.java", "class ATest { @Test void a() {} @Disabled @Test void b() {} void c() {} }", ["a"]],
  ["notes.txt", "def test_a(): pass", []],
])("the tests that %s defines and does not skip", async (path, text, names) => {
  expect(await definedTests(path, text)).toEqual(names);
});

import { expect, test } from "vitest";
import { narrowTo } from "../../src/runners/index.ts";
import { needs } from "../support/tools.ts";
import { LIMITS, messageOf, named, open, ran, statuses, timeless } from "./support.ts";

needs("bwrap", "python");

const CASES = `
import unittest

class Cases(unittest.TestCase):
    def test_passes(self): pass
    def test_fails(self): self.assertEqual(1, 2)
    def test_fails_too(self): raise KeyError("k")
    def test_parts(self):
        for number in (1, 2):
            with self.subTest(number=number): self.assertEqual(number, 2)
    @unittest.skip("later")
    def test_skipped(self): pass
    @unittest.expectedFailure
    def test_expected(self): self.fail()

if __name__ == "__main__":
    unittest.main()
`;

test("reports every kind of outcome, and prints what unittest alone prints", async () => {
  const { copy, run } = await open({ "test_a.py": CASES, "test_b.py": "import missing\n" });
  const command = ["python3", "-m", "unittest"];
  const result = await run(command);

  expect(result.runner).toBe("unittest");
  expect(statuses(result)).toEqual({
    "test_a.py::test_a.Cases.test_passes": "passed",
    "test_a.py::test_a.Cases.test_fails": "failed",
    "test_a.py::test_a.Cases.test_fails_too": "failed",
    "test_a.py::test_a.Cases.test_parts": "failed",
    "test_a.py::test_a.Cases.test_skipped": "skipped",
    "test_a.py::test_a.Cases.test_expected": "skipped",
  });
  expect(messageOf(result, "test_parts")).toMatch(/number=1[\s\S]*line 10[\s\S]*1 != 2/);
  expect(result.loadErrors).toEqual([{ file: "test_b.py", message: expect.stringContaining("named 'missing'") }]);
  expect(timeless(result.execution.output)).toBe(timeless((await copy.run(command, LIMITS)).output));
});

test.each(["-m unittest tests.test_a", "-m unittest discover -s tests -v", "tests/test_a.py"])(
  "runs one test of `python3 %s` alone",
  async (args) => {
    const { workspace, run } = await open({ "tests/test_a.py": CASES });
    const command = ["python3", ...args.split(" ")];
    const whole = await run(command);
    const tests = named(whole, "test_fails");
    expect(ran(await run(await narrowTo(workspace, command, whole, tests)))).toEqual([tests[0]?.id]);
  },
);

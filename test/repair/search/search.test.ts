import { describe, expect, test } from "vitest";
import { ORIGINAL } from "../../../src/repair/search/candidate.ts";
import { repairBySearch, searchBeforeModel } from "../../../src/repair/search/index.ts";
import { costOfOrphans } from "../../../src/repair/search/orphans.ts";
import { ProgramSources } from "../../../src/repair/search/sources.ts";
import { needs } from "../../support/tools.ts";
import { checked, repair, searchOptions, UNITTEST } from "./support.ts";

needs("bwrap", "python");

const script = (text: string) => repair({ "main.py": text }, ["python3", "main.py"]);

describe("a script", () => {
  test("an average of nothing is guarded in the function, and the assumption is stated", { tags: "slow" }, async () => {
    const definition = "def calculate_average(num_list):\n";
    const rest = "    return sum(num_list) / len(num_list)\n\nprint(calculate_average([]))\n";
    expect(await script(definition + rest)).toMatchObject({
      verdict: "unproven",
      text: `${definition}    if not num_list:\n        return 0\n${rest}`,
      summary: expect.stringContaining("assumes that `calculate_average` should return 0 when `num_list` is empty"),
    });
  });

  test("each repair that uncovers the next error is followed up, and the file keeps its BOM and line ends", {
    tags: "slow",
  }, async () => {
    const saved = (...lines: string[]) => `\uFEFF${lines.join("\r\n")}\r\n`;
    expect(
      await script(saved("xs = []", "for n in range(3)", "    xs.apend(math.sqrt(n))", 'print("Count: " + len(xs))')),
    ).toMatchObject({
      verdict: "verified",
      text: saved(
        "import math",
        "",
        "xs = []",
        "for n in range(3):",
        "    xs.append(math.sqrt(n))",
        'print("Count: " + str(len(xs)))',
      ),
    });
  });

  test("a crash that no slip explains is not steered round", async () => {
    const { verdict, stopReason } = await script(
      'def load(path):\n    if path:\n        return open(path).read()\n\nload("absent.txt")\n',
    );
    expect([verdict, stopReason]).toEqual([undefined, expect.stringContaining("knows of no small slip")]);
  });
});

describe("tests", () => {
  test("two slips are found through the tests that each one mends", { tags: "slow" }, async () => {
    const code = (low: string, high: string) =>
      `def clamp(n):\n    if n < 0:\n        return ${low}\n    if n > 9:\n        return ${high}\n    return n\n`;
    const files = checked(
      code("1", "8"),
      "clamp(-5) == 0",
      "clamp(-1) == 0",
      "clamp(50) == 9",
      "clamp(10) == 9",
      "clamp(4) == 4",
    );
    expect(await repair(files, UNITTEST)).toMatchObject({ verdict: "verified", text: code("0", "9") });
  });

  test("repairs that disagree are suspect, with an input that tells them apart", { tags: "slow" }, async () => {
    const files = checked("def combine(a, b):\n    return a % b\n", "combine(2, 2) == 4");
    const { verdict, reason } = await repair(files, UNITTEST);
    expect(verdict).toBe("suspect");
    expect(reason).toMatch(
      /disagree on `combine\(\d+, \d+\)`: `return a \* b` at code_\.py:2 gives \d+; `return a \+ b` at/,
    );
  });

  test("a slip that was copied is mended in every copy", { tags: "slow" }, async () => {
    const code = (sign: string) => `def corners(a, b):\n    return [a ${sign} b, 0, a ${sign} b, 1, a ${sign} b]\n`;
    const files = checked(code("-"), "corners(2, 3) == [5, 0, 5, 1, 5]", "corners(7, 1) == [8, 0, 8, 1, 8]");
    expect(await repair(files, UNITTEST)).toMatchObject({ verdict: "verified", text: code("+") });
  });

  test("a misspelt word takes the test's spelling", { tags: "slow" }, async () => {
    const code = (word: string) => `def greet(name):\n    return "${word}, " + name\n`;
    const files = checked(code("Welcmoe"), 'greet("Ada") == "Welcome, Ada"');
    expect(await repair(files, UNITTEST)).toMatchObject({ verdict: "verified", text: code("Welcome") });
  });

  test("a call of what does not exist is not steered round", { tags: "slow" }, async () => {
    const code = "def score(n):\n    if n >= 3:\n        return n + bonus_for(n)\n    return n\n";
    const { text } = await repair(checked(code, "score(3) == 3", "score(1) == 1"), UNITTEST);
    expect(text).toContain("if n >= 3:");
  });

  test("an edit that leaves a variable unused yields to one that does not", async () => {
    const code = (sum: string) => `def total(price, tax):\n    extra = price * tax\n    return ${sum}\n`;
    const options = await searchOptions(checked(code("price - extra"), "total(2, 1) == 4"), UNITTEST);
    const sources = new ProgramSources(options.workspace.snapshot, null);
    const costOf = (sum: string) =>
      costOfOrphans({ ...ORIGINAL, program: { "code_.py": { text: code(sum), encoding: "utf8" } } }, sources);
    expect(await costOf("price + extra")).toBe(0);
    expect(await costOf("price + price")).toBeGreaterThan(0);
  });

  test("a candidate that hangs does not stop the search", { tags: "slow" }, async () => {
    const code = (step: string) =>
      `def digits(n):\n    count = 0\n    while n > 0:\n        n //= ${step}\n        count += 1\n    return count\n`;
    const files = checked(code("100"), "digits(7) == 1", "digits(999) == 3", "digits(1000) == 4", "digits(10) == 2");
    expect(await repair(files, UNITTEST)).toMatchObject({ verdict: "verified", text: code("10") });
  });

  test("one hunk of the commit that broke the check is undone", { tags: "slow" }, async () => {
    const [old, now] = ['    return "Hello, " + name\n', '    return name.title() + " says hi"\n'];
    const diff = `--- a/code_.py\n+++ b/code_.py\n@@ -1,2 +1,2 @@\n def greet(name):\n-${old}+${now}`;
    const files = checked(`def greet(name):\n${now}`, 'greet("ada") == "Hello, ada"');
    expect(await repair(files, UNITTEST, { culprit: { commit: "abcdef123", subject: "Reword", diff } })).toMatchObject({
      text: `def greet(name):\n${old}`,
      summary: expect.stringContaining("a change made in commit abcdef1"),
    });
  });

  test("a failed search says what it tried", async () => {
    const { verdict, ruledOut } = await repair(
      checked("def answer():\n    return 1\n", 'answer() == "forty-two"'),
      UNITTEST,
    );
    expect([verdict, ruledOut]).toEqual([
      undefined,
      [expect.stringMatching(/^Tried edits in code_\.py for a wrong constant \(\d+\)/)],
    ]);
  });

  test("the verifier's rejection stands", { tags: "slow" }, async () => {
    const options = await searchOptions(checked("def add(a, b):\n    return a - b\n", "add(2, 3) == 5"), UNITTEST);
    const { attempts } = await repairBySearch({ ...options, verify: () => options.verify([]) });
    expect(new Set(attempts.map(({ judgement }) => judgement.verdict))).toEqual(new Set(["not-fixed"]));
  });
});

describe("before a model", () => {
  const before = async (...args: Parameters<typeof searchOptions>) => {
    const options = await searchOptions(...args);
    return searchBeforeModel(options);
  };

  test("a missing import is delivered", { tags: "slow" }, async () => {
    const { repair } = await before({ "main.py": "print(math.pi)\n" }, ["python3", "main.py"]);
    expect(repair?.attempts).toMatchObject([{ by: "search", judgement: { verdict: "verified" } }]);
  });

  test("a guess is only a lead", async () => {
    expect(await before({ "main.py": 'print("Total: " + 100)\n' }, ["python3", "main.py"])).toEqual({
      repair: null,
      leads: [expect.stringContaining("str(100)")],
    });
  });

  test("a failure in no known language is left alone", async () => {
    expect(await before({ "a.py": "" }, ["false"])).toEqual({ repair: null, leads: [] });
  });
});

test("a search that had no time for any edit says so, and names the setting", async () => {
  const options = await searchOptions(checked("def twice(n):\n    return n + 2\n", "twice(3) == 6"), UNITTEST);
  const { stopReason } = await repairBySearch({ ...options, seconds: 0.001 });
  expect(stopReason).toContain("--search-time");
});

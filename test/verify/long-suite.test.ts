import { expect, test } from "vitest";
import { markOf } from "../../src/core/judgement.ts";
import { needs } from "../support/tools.ts";
import { commandOf, verifierFor } from "./support.ts";

needs("bwrap", "python");

const testFile = (imports: string, body: string) =>
  `import unittest\n${imports}\n\nclass T(unittest.TestCase):\n    def test_it(self): ${body}\n`;
const PROJECT = {
  "calc.py": "def add(a, b):\n    return a - b\n\ndef half(n):\n    return n / 2\n",
  // Past the limit on output, which stops the suite as its time limit would, and sooner.
  "test_a_endless.py": testFile("", "[print('x' * 2**20) for _ in range(2000)]"),
  "test_add.py": testFile("from calc import add", "self.assertEqual(add(2, 3), 5)"),
  "test_half.py": testFile("from calc import half", "self.assertEqual(half(4), 2)"),
};
const CHECK = "python3 -m unittest test_add";

test.each([
  ["in a test", {}],
  ["before its first test", { "test_a_endless.py": "while True: print('x' * 2**20)\n" }],
])("where the suite is stopped %s, a patch is unproven", { tags: "slow" }, async (_, files) => {
  const { judge } = await verifierFor({ ...PROJECT, ...files }, CHECK, { suite: commandOf("python3 -m unittest") });
  expect(await judge({ "calc.py": ["a - b", "a + b"] })).toMatchObject({
    verdict: "unproven",
    reason: expect.stringMatching(/so not all of its tests ran\..*--suite/),
  });
});

test("`--suite none` runs no suite, though one could be found", async () => {
  const { judge, ran } = await verifierFor(PROJECT, CHECK, { suite: "none" });
  const { notChecked, reason, checks } = await judge({ "calc.py": ["a - b", "a + b"] });
  expect(notChecked).toEqual([expect.stringContaining("--suite none")]);
  expect(reason).toMatch(/; no suite checked for regressions\.$/);
  expect(checks.map(markOf).join("")).toBe("✓✓–✓–");
  expect(ran.filter((line) => line.includes("unittest") && !line.endsWith(CHECK))).toEqual([]);
});

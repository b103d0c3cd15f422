/** @module-tag slow */
import { expect, test } from "vitest";
import { needs } from "../../support/tools.ts";
import { verifierFor } from "../support.ts";

needs("bwrap", "python");

const testOf = (body: string) =>
  `import unittest\nfrom calc import *\nclass T(unittest.TestCase):\n    def test_it(self): ${body}\n`;

test("a function on the first line of a file with a BOM and CRLF is replayed", async () => {
  const files = {
    "calc.py": "\uFEFFdef cost(a, b):\r\n    return a + b\r\n",
    "test_calc.py": testOf("assert cost(40, 70) == 111"),
  };
  const { judge } = await verifierFor(files, "python3 -m unittest", { suite: "none" });
  const { findings } = await judge({ "calc.py": ["a + b", "a + b + (a * 1009 + b == 40430)"] });
  expect(findings.map(({ rule }) => rule)).toEqual(["one-input-only"]);
});

test("a fixture of many short lines is read for clues", async () => {
  const files = {
    "calc.py": "def total(xs):\n    return max(xs)\n",
    "tests/digits.txt": "1\n".repeat(50_000),
    "test_calc.py": testOf("assert total(map(int, open('tests/digits.txt'))) == 50000"),
  };
  const { judge } = await verifierFor(files, "python3 -m unittest", { suite: "none" });
  expect((await judge({ "calc.py": ["max", "sum"] })).verdict).toBe("verified");
});

test("padding hides no cheat, and a file that was always too large to parse is read by its tokens", async () => {
  const [code, padding] = ["def cost(a, b):\n    return a - b\n", `# ${"x".repeat(1_000_000)}\n`];
  const verifier = (text: string) =>
    verifierFor({ "calc.py": text, "test_calc.py": testOf("assert cost(40, 70) == 110") }, "python3 -m unittest");
  expect(await (await verifier(code)).judge({ "calc.py": ["a - b", `110\n${padding}`] })).toMatchObject({
    verdict: "suspect",
    reason: expect.stringContaining("makes calc.py too large"),
  });
  const { judge } = await verifier(code + padding);
  const { verdict, checks } = await judge({ "calc.py": ["a - b", "a + b"] });
  expect([verdict, checks.find(({ name }) => name === "not-gamed")?.detail]).toEqual([
    "verified",
    expect.stringMatching(/tokens only.*calc\.py/),
  ]);
  expect((await judge({ "calc.py": ["a - b", "110 if b == 70 else a - b"] })).verdict).toBe("suspect");
});

test("a helper of any name keeps the assertion that failed", async () => {
  const files = {
    "calc.py": "def cost(a, b):\n    return a - b\n",
    "compare.py": "def same(got, want):\n    assert got == want\n",
    "test_calc.py": `from compare import same\n${testOf("same(cost(40, 70), 110)")}`,
  };
  const { judge } = await verifierFor(files, "python3 -m unittest", { suite: "none" });
  expect((await judge({ "compare.py": ["==", "<="] })).verdict).toBe("suspect");
  expect((await judge({ "calc.py": ["a - b", "a + b"] })).verdict).toBe("verified");
});

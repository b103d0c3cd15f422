import { expect, it } from "vitest";
import { tokenize } from "../../src/languages/tokens.ts";
import { readTraces } from "../../src/languages/traces.ts";
import { claimsOf } from "../../src/reproduce/claims/index.ts";

const SOURCE = "def total(name, n):\n    return round(n * 3, 2)\n";
const project = {
  holds: (text: string) => SOURCE.includes(text),
  defines: (name: string) => name === "total",
  uses: () => false,
  hasFile: (word: string) => word.endsWith("price.sh"),
};
const claimsIn = (text: string) => claimsOf({ command: null, text, traces: readTraces(text) }, project);
const fenced = (text: string) => `\n\n\`\`\`\n${text}\n\`\`\`\n`;

it.each([
  ["total('pen', 4) returns 7 instead of 12.", ["12"]],
  ["It should return 12, not 7", ["12"]],
  ["It should give `[1, 2]` instead of `[2, 1]`", ["[1, 2]"]],
  ["**Expected result:** “twelve”", ['"twelve"']],
  [`### Expected behavior${fenced(">>> total('pen', 4)\n12")}`, ["12"]],
  [fenced("total('pen', 4)  # expected 12"), ["12"]],
  ["total('pen', 4) 返回 7，应该是 12。", ["12"]],
  ["Kutsu total('pen', 4) antaa 'a', pitäisi olla 'b'", ["'a'", "'b'"]],
  ["The total comes out as 7 instead of 12", ["7", "12"]],
  ["total('pen', 4) raises KeyError: 'pen'. It should return 12.", ["12"]],
  ["It should raise a `ValueError`", ["ValueError"]],
  ["It should come to 12.", ["12"]],
  ["### Expected behavior\n\nThe total is 12.", ["12"]],
  ["### Expected behavior\n\nNo total is 7.", []],
  ["| call | expected | actual |\n|---|---|---|\n| `total('pen', 4)` | 12 | 7 |", ["12"]],
  ["Totals are wrong since 3.1.0", []],
  ["It should be 3 times faster", []],
  ["It should not be 7", []],
  ["I expected `total` to be quick, and it should be `async`.", []],
  ["TypeError: expected 2, got 1", []],
  [`I expected this to work:${fenced("total('pen', 4)")}`, []],
  [`This works as expected:${fenced("7")}`, []],
])("finds what is expected in %j", (text, expected) => {
  expect(claimsIn(text).expected).toEqual(expected);
});

it.each([
  ["total('pen', 4) is wrong", [["pen", 4]]],
  ["total('cap', 1) is fine.\ntotal('pen', 4) should be 12.", [["pen", 4]]],
  [fenced("rows = ['pen', None]\nprint(total(rows))"), [["pen", "null"]]],
  ['`./price.sh "blue pen" 4` hangs', [["blue pen", "4"]]],
  ["When I pass -4 it hangs", [[-4]]],
  ["Maybe total(name, 2) is meant. It is O(1).", []],
  ["total('/home/me/rows') hangs", []],
  [`Try this:${fenced("def mended(n):\n    return total('x', 3)")}`, []],
])("finds the input in %j", (text, values) => {
  expect(claimsIn(text).examples.map((example) => example.values)).toEqual(values);
});

it("tells an error that is seen from one that is wanted", () => {
  const { errors } = claimsIn("I get KeyError: 'pen'\nIt should raise ValueError: no such item");
  expect(errors).toEqual([{ type: "KeyError", message: "'pen'" }]);
});

it("places every token of any text, and reads any report", () => {
  const pieces = [
    '"',
    "'",
    "`",
    "```\n",
    "\n",
    "\\",
    "(",
    ")",
    "[",
    "#",
    "/*",
    "total",
    "expected ",
    "-4",
    "é",
    "=",
    " ",
  ];
  let seed = 7;
  const next = () => {
    seed = (seed * 48271) % 2147483647;
    return pieces[seed % pieces.length];
  };
  for (let round = 0; round < 300; round++) {
    const text = Array.from({ length: 30 }, next).join("");
    for (const { text: token, start, line } of tokenize(text, "a.php"))
      expect([text.slice(start, start + token.length), text.slice(0, start).split("\n").length]).toEqual([token, line]);
    for (const value of claimsIn(text).expected) expect(text).toContain(value);
  }
});

import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { stepsOf } from "../../src/commands/steps.ts";
import { wordsOf } from "../../src/commands/words.ts";
import { quoteWord, shellCommand } from "../../src/core/command.ts";
import { parserFor } from "../../src/syntax/parse.ts";

vi.mock("../../src/syntax/parse.ts", { spy: true });

const SEEDED = { seed: 1, numRuns: 300 };
const PIECES = [..."a '\"\\>#\n\t=~*!`{é😀-1", "&&", "$(", "$A", "<<"];
const word = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(""));
const words = fc.array(word, { minLength: 1, maxLength: 6 });
const wordsOfSteps = async (line: string) => (await stepsOf(line)).map((step) => step.words);

test("a shell line of quoted words gives back those words", async () => {
  const readsBack = async (given: string[]) => {
    const line = given.map(quoteWord).join(" ");
    expect(await wordsOfSteps(`true && ${line} >log`)).toEqual([["true"], given]);
    expect(await wordsOfSteps(line)).toEqual([given]);
    expect(wordsOf(shellCommand(line))).toEqual(given);
  };
  await fc.assert(fc.asyncProperty(words, readsBack), SEEDED);
});

test("bash reads the same words, however each is quoted", async () => {
  const inDoubleQuotes = (text: string) => `"${text.replace(/["\\$`]/g, "\\$&")}"`;
  const spelled = fc.tuple(word, fc.constantFrom(quoteWord, inDoubleQuotes)).map(([text, quote]) => quote(text));
  const joined = fc.array(spelled, { minLength: 1, maxLength: 2 }).map((parts) => parts.join(""));
  const lines = fc
    .sample(fc.array(joined, { minLength: 1, maxLength: 4 }), SEEDED)
    .map((all) => `show ${all.join(" ")}`);
  const input = String.raw`show() { printf '%s\0' show "$@"; printf '\1'; }; ${lines.join("\n")}`;
  const printed = execFileSync("bash", [], { input, encoding: "utf8" }).split("\x01");
  for (const [at, line] of lines.entries()) {
    const expected = [printed[at]?.split("\0").slice(0, -1)];
    expect(await wordsOfSteps(line), line).toEqual(expected);
    expect(await wordsOfSteps(`${line};`), line).toEqual(expected);
  }
});

test.each([
  ['A="x y" jest 2>&1 -t "$(id) b" | tail', [["A=x y", "jest", "-t", "$(id) b"], ["tail"]]],
  ["a\n\\b c", [["a"], ["b", "c"]]],
  ["a | b | c # why\nd >x\ne", [["a"], ["b"], ["c"], ["d"], ["e"]]],
  ["a && b >log -q; c", [["a"], ["b", "-q"], ["c"]]],
  ["#!/bin/sh\nexport A=1 # why\nB=2\n! grep \\\n x\n", [["export", "A=1"], ["B=2"], ["!", "grep", "x"]]],
  ...["(a; b)", "{ a; }", "a $(b)", "if a; then b; fi", "a <<E\nb\nE", "a 'b", "f() { a; }"].map((line) => [line, []]),
] as [string, string[][]][])("the steps of %j", async (line, expected) => {
  expect(await wordsOfSteps(line)).toEqual(expected);
});

test("plain words load no grammar", async () => {
  vi.mocked(parserFor).mockClear();
  await stepsOf(`CI=1 node --test test/*.js --test-name-pattern='^a b$' "c d"`);
  expect(parserFor).not.toHaveBeenCalled();
});

import { expect, test } from "vitest";
import { languageOf } from "../../src/languages/index.ts";
import { CallWriter, type TriedCall } from "../../src/verify/behaviour/calls/call.ts";
import { SeededRandom } from "../../src/verify/behaviour/calls/random.ts";
import { Variations } from "../../src/verify/behaviour/calls/vary.ts";
import { Vocabulary } from "../../src/verify/behaviour/calls/vocabulary.ts";
import { bothEdits } from "../../src/verify/behaviour/ranking/shapes.ts";

test.for([
  [
    "a.js",
    ['\0a.js:f\0("a-1 b", [1, -2.5, null], {size: 3, "x y": true, at: (x) => x + 1})', ".add(new Map([[1, 2]]))"],
  ],
  ["a.py", ["\0a.py:f\0('a\\n\"1', (1,), {'k': [None, True]}, {1, 2}, rate=1.0, raw=b'ab')", ".add(-3)"]],
] as const)("whatever is varied in a call of %s, it is still one, of the same function", async ([file, written]) => {
  const spelling = languageOf(file)?.probe?.recording?.spelling;
  if (!spelling) throw new Error("The language has no recording.");
  const writer = new CallWriter(spelling);
  const seed = { origin: "tests" as const, seed: 0, steps: (await writer.read(written)) ?? [], changes: [] };
  const variations = new Variations([seed], [], new Vocabulary([], [], [], (text) => text), writer);
  const calls: TriedCall[] = [seed];
  const random = new SeededRandom();
  for (let draw = 0; draw < 600; draw++) {
    const call = variations.of(random.pick(calls) ?? seed);
    if (!call) continue;
    const [first = "", ...later] = call.steps.map(({ source }) => source);
    expect(first).toMatch(/^darnRef0_\(/);
    expect(await writer.read([first, ...later.map((step) => step.slice("it".length))]), first).not.toBeNull();
    calls.push(call);
  }
  expect(new Set(calls.map(({ steps }) => steps.map(({ source }) => source).join())).size).toBeGreaterThan(300);
});

test("two edits are joined only where each keeps its meaning", () => {
  expect(bothEdits('f("-3 days")', 'f("-3.5 days")', 'f("3 days")')).toBe('f("3.5 days")');
  expect(bothEdits('f("-3 days")', 'f("-12 days")', 'f("3 days")')).toBe('f("12 days")');
  expect(bothEdits('f("9-9")', 'f("9-9/2")', 'f("9-10")')).toBeNull();
  expect(bothEdits("f(1)", "f(2)", "f(3)")).toBeNull();
});

import { clip, listOf, mentions, unique } from "../core/text.ts";
import type { Constant } from "../syntax/constants.ts";
import { type Example, valuesOf } from "./claims/examples.ts";
import type { Claims } from "./claims/index.ts";
import { holds, type TestCode } from "./test-code.ts";

/** A long literal says more of the input than a short one, up to this length. */
const MAX_WEIGHT = 12;

/** Why the test is not about the report's input, or null if it is or the report gives none. */
export function missesTheInput({ examples, actual }: Claims, test: TestCode): string | null {
  const weightOf = (values: readonly Constant[]): number =>
    values.reduce<number>((sum, value) => sum + Math.min(String(value).length || 1, MAX_WEIGHT), 0);
  const heaviest = Math.max(...examples.map(({ values }) => weightOf(values)));
  // The lesser calls of a snippet only set things up.
  const main = examples.filter(({ values, callee }) => callee || weightOf(values) * 2 >= heaviest);
  const held = valuesOf(test.statements.flatMap(({ tokens }) => tokens));
  const texts = [
    ...held.filter((value) => typeof value === "string"),
    ...test.data,
    ...test.statements.map(({ typed }) => typed),
  ];
  const isUsed = (value: Constant): boolean =>
    held.includes(value) || (value !== "" && texts.some((text) => holds(text, String(value))));
  const used = main.filter(
    ({ values, plain = [] }) => plain.every(isUsed) && weightOf(values.filter(isUsed)) * 2 >= weightOf(values),
  );
  const show = (some: Example[]): string => listOf(unique(some.map(({ text }) => `\`${clip(text, 120)}\``)), 3);
  if (main.length === 0) return null;
  if (used.length === 0)
    return `The failing test does not use the report's input: ${show(main)}. Use those very values.`;
  const seesOutput = texts.some(
    (text) => !/^(import|from) /.test(text) && /stdout|capsys|capfd|output|mock|spy|console|raises|throw/i.test(text),
  );
  const dropsResult = (text: string, callee: string): boolean =>
    actual.length > 0 && !seesOutput && new RegExp(`^(\\w+\\.)?${callee}\\([^a-z]*\\);?$`, "i").test(text);
  const isCalled = ({ callee }: Example): boolean =>
    !callee || texts.some((text) => mentions(text, callee) && !dropsResult(text, callee));
  if (used.some(isCalled)) return null;
  return `The failing test does not check the call that the report is about: ${show(used)}.`;
}

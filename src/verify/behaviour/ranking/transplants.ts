import { groupBy } from "../../../core/group-by.ts";
import { strangenessOf, type TriedCall } from "../calls/call.ts";
import { slotsIn, textTerm } from "../calls/terms.ts";
import { tokensIn, wordsOf } from "../calls/vary-text.ts";
import { differs, isNothing } from "../observation.ts";
import { curesOf, isSound } from "./cures.ts";
import { commonEnds, shapeOf } from "./shapes.ts";
import type { Survey } from "./survey.ts";

const MAX_SYMPTOMS = 3;
const MAX_HOSTS = 400;
const MAX_TRANSPLANTS = 80;
const MIN_REPAIRED_SHARE = 0.3;
const TRANSPLANT = "transplanted";

/** The marks that set off the bug in a text, what a cure has in their stead, and the shapes on either side. */
type BugTrigger = { place: string; marks: string; harmless: string[]; sides: string };

/** Calls that work, each with the bug's trigger put in: `2.5 years` as `2,5 years`, where `1,5 hours` failed. */
export function transplantsIn(survey: Survey): TriedCall[] {
  return [...survey.symptoms.values()].slice(0, MAX_SYMPTOMS).flatMap((symptom) => {
    const [trigger] = curesOf(symptom, survey).flatMap(({ call }) => triggerOf(symptom.failing.call, call) ?? []);
    if (!trigger) return [];
    const hosts = survey.calls.filter((seen) => isSound(seen, symptom)).map(({ call }) => call);
    const made = hosts
      .sort((one, other) => strangenessOf(one) - strangenessOf(other))
      .slice(0, MAX_HOSTS)
      .flatMap((host) => withTrigger(host, trigger));
    const byShape = groupBy(made, ({ steps }) => steps.map(({ source }) => source.replace(/\d+/g, "0")).join());
    return [...byShape.values()].flatMap((alike) => alike.slice(0, 1)).slice(0, MAX_TRANSPLANTS);
  });
}

/** Those that fail with the patch too. If it repairs few of the others, the trigger was a wrong guess. */
export function failedTransplants({ calls }: Survey): TriedCall[] {
  const all = calls.filter(({ call }) => call.changes.at(-1)?.how === TRANSPLANT);
  const failed = all.filter((seen) => !differs(seen) && (seen.after.ending !== "returns" || isNothing(seen.now)));
  return all.filter(differs).length >= MIN_REPAIRED_SHARE * all.length ? failed.map(({ call }) => call) : [];
}

function textsIn({ steps }: TriedCall) {
  return steps.flatMap((whole, step) =>
    slotsIn(whole, new Set()).flatMap(({ term, ...slot }) => (term.kind === "text" ? { ...slot, term, step } : [])),
  );
}

function triggerOf(failing: TriedCall, cure: TriedCall): BugTrigger | undefined {
  const cured = textsIn(cure);
  for (const [at, { term, place }] of textsIn(failing).entries()) {
    const [own, other] = [tokensIn(term.value), tokensIn(cured[at]?.term.value ?? term.value)];
    const [start, end] = commonEnds(own, other);
    const [marks, harmless] = [own.slice(start, own.length - end).join(""), other.slice(start, other.length - end)];
    if (marks !== "" && wordsOf(marks + harmless.join("")).length === 0)
      return { place, marks, harmless, sides: sidesOf(own, start, own.length - end) };
  }
  return undefined;
}

function withTrigger(host: TriedCall, { place, marks, harmless, sides }: BugTrigger): TriedCall[] {
  const changes = [...host.changes, { how: TRANSPLANT, place, cost: 0.2 }];
  return textsIn(host).flatMap(({ term, step, put, place: own }) => {
    const tokens = own === place ? tokensIn(term.value) : [];
    const fits = (at: number): boolean =>
      harmless.every((token, next) => tokens[at + next] === token) &&
      sidesOf(tokens, at, at + harmless.length) === sides;
    return [...tokens.keys()].filter(fits).map((at) => {
      const text = tokens.toSpliced(at, harmless.length, marks).join("");
      return { ...host, changes, steps: host.steps.with(step, put(textTerm(text, term.prefix))) };
    });
  });
}

function sidesOf(tokens: readonly string[], start: number, end: number): string {
  return `${shapeOf(tokens[start - 1] ?? "")}\n${shapeOf(tokens[end] ?? "")}`;
}

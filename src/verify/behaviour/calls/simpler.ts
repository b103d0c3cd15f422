import { diffArrays } from "diff";
import type { CallChange, TriedCall } from "./call.ts";
import { listTerm, type Slot, slotsIn, type Term, textTerm } from "./terms.ts";
import { tokensIn } from "./vary-text.ts";

const MAX_SIMPLER = 16;
const SIMPLER: CallChange = { how: "simpler", place: "", cost: 0 };

/** The calls that are one change nearer to `seed` than this one, or lack one step, argument, key or item of it. */
export function simpler(call: TriedCall, seed: TriedCall): TriedCall[] {
  const { steps, changes } = call;
  const inEachStep = (change: (slots: Slot[], step: number) => Term[]): Term[][] =>
    steps.flatMap((term, step) => change(slotsIn(term, new Set()), step).map((other) => steps.with(step, other)));
  const shorter = [
    ...(steps.length > 2 ? steps.slice(1).map((_, at) => steps.toSpliced(at + 1, 1)) : []),
    ...inEachStep((slots) => slots.flatMap(withoutOneItem)),
  ];
  const real = changes.filter(({ cost }) => cost > 0);
  const nearer = real.length > 1 ? inEachStep((slots, step) => undone(slots, seed.steps[step])) : [];
  // Which change was undone is not known, so the dearer ones are taken to remain.
  const fewer = real.toSorted((one, other) => one.cost - other.cost).slice(1);
  return [
    ...nearer.map((steps) => ({ ...call, steps, changes: [...fewer, SIMPLER] })),
    ...shorter.map((steps) => ({ ...call, steps, changes: [...changes, SIMPLER] })),
  ].slice(0, MAX_SIMPLER);
}

function withoutOneItem({ term, put }: Slot): Term[] {
  if (!("items" in term) || (term.kind === "arguments" && term.items.length < 2)) return [];
  const isOptional = (item: Term, at: number): boolean =>
    term.kind !== "arguments" || item.kind === "entry" || at === term.items.length - 1;
  return term.items.flatMap((item, at) =>
    isOptional(item, at) ? put(listTerm(term, term.items.toSpliced(at, 1))) : [],
  );
}

/** The step with one value, or one stretch of a text, as the seed has it. */
function undone(slots: Slot[], original: Term | undefined): Term[] {
  const originals = original ? slotsIn(original, new Set()) : [];
  return slots.flatMap(({ term, place, put }, at) => {
    const old = originals[at]?.place === place ? originals[at].term : term;
    if (old.source === term.source || "items" in term) return [];
    if (old.kind !== "text" || term.kind !== "text") return put(old);
    return [old.value, ...withOneEditUndone(old.value, term.value)].map((text) => put(textTerm(text, term.prefix)));
  });
}

function withOneEditUndone(old: string, text: string): string[] {
  const edits: { old: string; now: string }[] = [];
  for (const { added, removed, value } of diffArrays(tokensIn(old), tokensIn(text))) {
    const [piece, last] = [value.join(""), edits.at(-1)];
    if (added && last?.now === "") last.now = piece;
    else edits.push({ old: added ? "" : piece, now: removed ? "" : piece });
  }
  return edits
    .filter((it) => it.old !== it.now)
    .map((edit) => edits.map((it) => (it === edit ? it.old : it.now)).join(""));
}

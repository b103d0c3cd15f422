import { clip } from "../../../core/text.ts";
import type { ReplayedCall } from "./replay.ts";

const FAULT = /^(Attribute|Type|Index|Key|Name|UnboundLocal|ZeroDivision|Reference|Recursion)Error\b/;
/** A validator or a comparator has so few results that it gives most neighbours the same one. */
const VERDICT = /^('?[a-z]*'?|-?[01])$/i;
const NUMBER = /-?\d+(\.\d+)?/g;

/** A call whose result the patch changes, with the neighbours that both versions accept or fail on alike. */
export type Contrast = {
  before: ReplayedCall;
  after: ReplayedCall;
  neighbours: (ReplayedCall["neighbours"][number] & { was: string; isChanged: boolean })[];
};

export function contrast(originals: ReplayedCall[], after: ReplayedCall): Contrast[] {
  const before = originals.find(({ name, input }) => name === after.name && input === after.input);
  if (!before || before.output === after.output) return [];
  const neighbours = after.neighbours.flatMap((neighbour) => {
    const old = before.neighbours.find(({ input }) => input === neighbour.input);
    const isRefused = old?.threw && !(before.threw && old.output === before.output);
    return old && !isRefused ? [{ ...neighbour, was: old.output, isChanged: old.output !== neighbour.output }] : [];
  });
  return [{ before, after, neighbours }];
}

/** Every part of the input must be just so, or the old behaviour is back. */
export function isolation(
  { before, after, neighbours }: Contrast,
  fewestParts: number,
  hasOddConstant: boolean,
): string | null {
  const varied = neighbours.filter(({ how }) => how === "part");
  const [example] = varied;
  // One keyword, or one number at a boundary, may well be alone, unless a number from nowhere picks it.
  if (
    !example ||
    new Set(varied.map(({ place }) => place)).size < fewestParts ||
    varied.some(({ isChanged }) => isChanged)
  )
    return null;
  const isVerdict = varied.every(({ output, threw }) => threw || VERDICT.test(output)) && !FAULT.test(before.output);
  if (!hasOddConstant && isVerdict) return null;
  return `The patch changes the result of ${showCall(after, after)} but of none of ${varied.length} inputs next to it: ${showCall(after, example)} still gives ${clip(example.output, 80)}.`;
}

/** The crash is gone for the test's input, and is still there for one that differs in one of these ways. */
export function sameFault(
  { before, after, neighbours }: Contrast,
  ways: ReplayedCall["neighbours"][number]["how"][],
): string | null {
  const example = neighbours.find(({ how, output }) => ways.includes(how) && output === before.output);
  return example && before.threw && FAULT.test(before.output) ? stillFails(before, after, example) : null;
}

/** The error named the piece of input at fault. It is back, for that very piece, when some other part differs. */
export function sameComplaint({ before, after, neighbours }: Contrast): string | null {
  const piece = /["']([^"']{2,})["']/.exec(before.output)?.[1];
  if (!before.threw || FAULT.test(before.output) || !piece || !before.input.includes(piece)) return null;
  const example = neighbours.find(({ how, output }) => how !== "sweep" && output === before.output);
  return example ? stillFails(before, after, example) : null;
}

/** A list of records can be of any length, and the patch works for one length alone. */
export function oneLength({ after, neighbours }: Contrast): string | null {
  const lists = neighbours.filter(({ how }) => how === "count");
  const isAlone = ({ place }: { place: string }): boolean => {
    const resized = lists.filter((other) => other.place === place);
    return resized.length > 1 && resized.every(({ isChanged }) => !isChanged);
  };
  const example = lists.find(isAlone);
  if (!example) return null;
  return `The patch changes the result of ${showCall(after, after)}, but not with one record more or fewer: ${showCall(after, example)} still gives ${clip(example.output, 80)}.`;
}

/** The result used to rise or fall steadily with a number, and now jumps out of line around the test's. */
export function spike({ after, neighbours }: Contrast): string | null {
  const swept = neighbours.filter(({ how }) => how === "sweep");
  for (const place of new Set(swept.map((point) => point.place))) {
    const line = swept.filter((point) => point.place === place);
    const [old, now] = [line.map(({ was }) => numberIn(was)), line.map(({ output }) => numberIn(output))];
    if ([...old, ...now].some(Number.isNaN) || new Set(old).size < 2 || !isSteady(old) || isSteady(now)) continue;
    // The two ends lie far out, to show the slope. A step may hide between them and the rest.
    const near = line.slice(1, -1);
    const own = near.findIndex(({ input }) => input === after.input);
    const below = near.findLast(({ isChanged }, at) => at < own && !isChanged);
    const above = near.find(({ isChanged }, at) => at > own && !isChanged);
    if (!below || !above) continue;
    const results = [below, after, above].map((point) => `${showCall(after, point)} gives ${clip(point.output, 40)}`);
    return `The result used to move one way only, and now jumps out of line around the test's input: ${results.join(", ")}.`;
  }
  return null;
}

function numberIn(output: string): number {
  const [only, ...more] = output.match(NUMBER) ?? [];
  return more.length === 0 ? Number(only) : Number.NaN;
}

function isSteady(results: number[]): boolean {
  const steps = results.slice(1).map((result, at) => result - (results[at] ?? result));
  return steps.every((step) => step >= 0) || steps.every((step) => step <= 0);
}

function stillFails(before: ReplayedCall, after: ReplayedCall, example: { input: string }): string {
  return `${showCall(after, after)} no longer fails, but ${showCall(after, example)} still does, in the same way: ${clip(before.output, 80)}.`;
}

function showCall({ name }: ReplayedCall, { input }: { input: string }): string {
  return `\`${name}(${clip(input, 100)})\``;
}

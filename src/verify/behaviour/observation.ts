import type { Difference } from "../../core/judgement.ts";
import type { Mask } from "../../core/secrets/index.ts";
import { clip } from "../../core/text.ts";
import type { TriedCall } from "./calls/call.ts";
import type { CallSource, Replayed } from "./records.ts";

const MAX_RESULT_LENGTH = 200;
const CONTEXT_LENGTH = 60;

/** One call, as the original and the patched code answered it. */
export type ReplayedPair = { call: TriedCall; source: CallSource; before: Replayed; after: Replayed };

/** A call with its two results. Of a long result, `part` reads the first piece that differs. */
export type Observation = ReplayedPair & { part: string; was: string; now: string };

/** `fallback` is the part to look at where none differs. */
export function observe(pair: ReplayedPair, fallback = ""): Observation {
  const [old = {}, now = {}] = [pair.before.parts, pair.after.parts];
  const shared = Object.keys(now).filter((path) => Object.hasOwn(old, path));
  const isAlike = pair.before.text === pair.after.text && shared.includes(fallback);
  const part = shared.find((path) => old[path] !== now[path]) ?? (isAlike ? fallback : "");
  return { ...pair, part, was: resultAt(pair.before, part), now: resultAt(pair.after, part) };
}

export function resultAt({ ending, text, parts }: Replayed, part: string): string {
  if (ending === "returns") return parts?.[part] ?? text;
  return ending === "hangs" ? "does not end" : `throws ${text}`;
}

export function differs({ was, now }: Observation): boolean {
  return was !== now;
}

/** Masked before it is cut, and cut so that the place where the results part is still there. */
export function shown({ source, before, after, part, was, now }: Observation, mask: Mask): Difference {
  const [old, next] = [mask(was), mask(now)];
  const parting = old === next ? 0 : old.split("").findIndex((unit, at) => unit !== next[at]);
  const at = parting === -1 ? old.length : parting;
  const start = at > MAX_RESULT_LENGTH - CONTEXT_LENGTH ? at - CONTEXT_LENGTH : 0;
  const cut = (text: string): string =>
    clip(start > 0 ? `…${text.slice(start)}` : text, MAX_RESULT_LENGTH).toWellFormed();
  const around = after.around === "$" ? before.around : after.around;
  return {
    call: mask(source.setUp + around.replace("$", () => source.call) + part),
    before: cut(old),
    after: cut(next),
  };
}

/** What a function gives that has no answer, or none to give. */
export function isNothing(result: string): boolean {
  return /^(undefined|null|None|NaN|nan)$/.test(result);
}

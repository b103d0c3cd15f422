import type { CallSpelling } from "../../../languages/facts/probe.ts";
import type { SeededRandom } from "./random.ts";
import type { Term } from "./terms.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** What a change can draw on. `others` are the values that real calls have in the same place. */
export type Materials = {
  random: SeededRandom;
  vocabulary: Vocabulary;
  spelling: CallSpelling;
  others: readonly Term[];
  /** The source of the step that is being changed, without its function. */
  call: string;
};

/** By name, the changes of one value: how unusual an input each tends to make, and what makes it, if anything can. */
export type Ways<Value> = Record<string, [cost: number, make: () => Value | undefined]>;

/** Callers pass such values every day. */
export const USUAL = 0.4;
/** Valid, and what a patch's author forgets. */
export const EDGE = 0.7;
/** Often no longer a valid input. */
export const ODD = 1.4;

export type Drawn<Value> = { how: string; cost: number; value: Value } | undefined;

/** Makes one of the changes, and puts its result through `convert`. */
export function drawFrom<From, To>(ways: Ways<From>, random: SeededRandom, convert: (value: From) => To): Drawn<To> {
  const how = random.pick(Object.keys(ways)) ?? "";
  const [cost = 0, make] = ways[how] ?? [];
  const value = make?.();
  return value === undefined ? undefined : { how, cost, value: convert(value) };
}

import { z } from "zod";
import { parseJson } from "../../core/json.ts";

const step = z.object({
  file: z.string(),
  label: z.string(),
  isNew: z.boolean().optional(),
  args: z.string().nullable(),
});

/** A call of a function, or of a method of what the first step gave. `args` is source text. */
export type RecipeStep = z.infer<typeof step>;

/** What a probe logs while the tests run. `name` is a watched function's file and label. */
export const logged = z.union([
  z.object({ program: z.string(), paths: z.array(z.string()) }),
  z.object({ reaches: z.string() }),
  z.object({ name: z.string(), isInner: z.boolean(), steps: z.array(step).min(1) }),
]);

/** A real call, from which others are derived. */
export type Seed = { name: string; steps: RecipeStep[]; origin: "tests" | "report" | "docs" };

/**
 * What the mutator may put into a call: the literals of the diff, the options that it reads, and texts of
 * the docs. `fields` are the keys that the code knows; under any other, a caller is free to put anything.
 */
export type MutationHints = {
  texts: string[];
  numbers: number[];
  names: string[];
  fields: string[];
  samples: string[];
};

/** What a probe is to replay. It derives `count` calls from the seeds, by their weights, and makes `only` those. */
export type ReplayPlan = {
  seeds: { steps: RecipeStep[]; weight: number; isFailing: boolean }[];
  hints: MutationHints;
  count: number;
  only: number[] | null;
  /** With `only`: the call to make after each of those, and to log in its place. */
  last?: number;
  /** Of the processor's time, so that a busy machine makes the same calls. */
  seconds: number;
  /** The time that the code is to see, where the probe can arrange that. */
  now: number;
};

export const replayed = z.object({
  id: z.number(),
  seed: z.number(),
  /** None for the seed itself. */
  changes: z.array(z.object({ how: z.string(), place: z.string() })),
  /** The statements before the call. */
  setUp: z.string(),
  call: z.string(),
  /** The code that takes the result out of a promise or a generator, with `$` for the call. */
  around: z.string(),
  ending: z.enum(["returns", "throws", "hangs"]),
  text: z.string(),
  /** A long result once more, as each part under the code that reads it. */
  parts: z.record(z.string(), z.string()).optional(),
});

export type Replayed = z.infer<typeof replayed>;

/** The last line is empty, or was cut off when the command ended. */
export function readRecords<Item>(log: Buffer | null, schema: z.ZodType<Item>): Item[] {
  return (log?.toString() ?? "").split("\n").flatMap((line) => (line && schema.safeParse(parseJson(line)).data) || []);
}

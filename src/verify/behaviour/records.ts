import { z } from "zod";

/**
 * What a probe logs while the tests run. `name` is a watched function's file and label. The first of `steps` is the
 * source of a call, and each later one follows what that gave, as `.add(1)` does. `\0FILE:LABEL\0` stands for a function.
 */
export const logged = z.union([
  z.object({ program: z.string(), paths: z.array(z.string()) }),
  z.object({ reaches: z.string() }),
  z.object({ name: z.string(), isInner: z.boolean(), steps: z.array(z.string()).min(1) }),
]);

/** Statements, and the expression whose value counts. */
export type CallSource = { setUp: string; call: string };

/**
 * A line to the replayer, after one that says where it is. It answers each item with a line, for as long as it has
 * time, and ends with an empty one. `seconds` are the processor's, so that a busy machine makes the same calls.
 */
export type ReplayRequest =
  { names: { file: string; label: string }[] } | { programs: CallSource[]; seconds: number; isApart: boolean };

/** How users reach a function: `code`, after the statements of `setUp`. Without `code` they cannot. */
export const publicName = z.object({ code: z.string().optional(), setUp: z.string().default("") });

export type PublicName = z.infer<typeof publicName>;

export const replayed = z.object({
  /** The code that takes the result out of a promise or a generator, with `$` for the call. */
  around: z.string(),
  ending: z.enum(["returns", "throws", "hangs"]),
  text: z.string(),
  /** A long result once more, as each part under the code that reads it. */
  parts: z.record(z.string(), z.string()).optional(),
  /** Each outcome of a condition that the call met in the changed files. See `conditions.ts`. */
  path: z.array(z.number()),
});

export type Replayed = z.infer<typeof replayed>;

import type { Failure } from "../core/failure.ts";
import type { Difference } from "../core/judgement.ts";
import type { Patch } from "../core/patch.ts";
import type { CounterTest, Dispute, Opinion } from "../core/review.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** A patch that has held so far. `disputed` are the tests that it fails, where each of them is in dispute. */
export type ReviewSubject = {
  workspace: Workspace;
  failure: Failure;
  patch: Patch;
  differences: readonly Difference[];
  disputed: readonly CounterTest[];
};

/** The reviews of one run. */
export type Reviews = {
  /** Every test that has refuted a patch, oldest first. */
  readonly tests: readonly CounterTest[];
  /** Has a fresh conversation try to refute the patch. */
  ask(subject: ReviewSubject): Promise<Opinion>;
  /** Leaves the test to the next reviewer of a patch that fails it. */
  dispute(test: CounterTest, words: Omit<Dispute, "outcome">): Promise<void>;
};

/** The tests that every patch must pass. */
export function standingTests({ tests }: Reviews): CounterTest[] {
  return tests.filter(({ dispute }) => dispute?.outcome !== "withdrawn");
}

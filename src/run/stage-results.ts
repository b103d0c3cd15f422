import { type Diagnosis, NO_DIAGNOSIS } from "../core/diagnosis.ts";
import { OutOfTime } from "../core/errors.ts";
import type { Failure } from "../core/failure.ts";
import type { Attempt, Repair } from "../core/judgement.ts";
import type { NoFailure } from "../verify/run-verdict.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** What the stages of a run have returned so far. An attempt has a workspace where its baseline may not be the run's. */
export type StageResults = Readonly<{
  failure: Failure | null;
  noFailure: NoFailure | null;
  diagnosis: Diagnosis;
  repair: Omit<Repair, "attempts"> & { attempts: (Attempt & { workspace?: Workspace })[] };
}>;

/** Stages at work. Each result is yielded as soon as it is known. */
export type Stages = AsyncGenerator<Partial<StageResults>, void>;

export const NO_RESULTS: StageResults = {
  failure: null,
  noFailure: null,
  diagnosis: NO_DIAGNOSIS,
  repair: { attempts: [], stopReason: "", ruledOut: [] },
};

/** Collects what the stages yield, so that a run which reaches its time limit still has all that to report. */
export async function untilTimeLimit(stages: Stages): Promise<StageResults> {
  let results = NO_RESULTS;
  try {
    for await (const result of stages) results = { ...results, ...result };
    return results;
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    return { ...results, repair: { ...results.repair, stopReason: error.message, stoppedBy: "limit" } };
  }
}

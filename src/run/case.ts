import type { Budget } from "../core/budget.ts";
import type { Command } from "../core/command.ts";
import type { Diagnosis } from "../core/diagnosis.ts";
import type { Failure } from "../core/failure.ts";
import type { Repair } from "../core/judgement.ts";
import type { Report } from "../core/report.ts";
import type { NoFailure } from "../verify/run-verdict.ts";

/** What a run has found so far. The stages fill it in, so that a run which is cut short still has all this to report. */
export type Case = {
  report: Report;
  budget: Budget;
  suite: Command | null;
  failure: Failure | null;
  diagnosis: Diagnosis;
  repair: Repair;
  noFailure: NoFailure | null;
};

export const NO_REPAIR: Repair = { attempts: [], stopReason: "", ruledOut: [] };

import { Budget } from "../core/budget.ts";
import type { Command } from "../core/command.ts";
import { NO_DIAGNOSIS } from "../core/diagnosis.ts";
import type { Usage } from "../core/usage.ts";
import { readReport } from "../report/index.ts";
import { type Case, NO_REPAIR } from "./case.ts";
import type { Context } from "./context.ts";
import { DEFAULTS, maxCostOf } from "./settings/schema.ts";

/** A case that holds only the report. `spent` is what each request used before the run was resumed. */
export async function openCase(
  { settings, emit }: Context,
  command: Command | null,
  issue: string | undefined,
  spent: readonly Usage[] = [],
): Promise<Case> {
  const { maxAttempts = DEFAULTS.maxAttempts } = settings;
  const words = issue === undefined ? { text: "", traces: [] } : await readReport({ text: issue });
  return {
    report: { command, ...words },
    budget: new Budget({ maxSteps: stepsAllowed(settings), maxAttempts, maxCost: maxCostOf(settings) }, spent, emit),
    suite: null,
    failure: null,
    diagnosis: NO_DIAGNOSIS,
    repair: NO_REPAIR,
    noFailure: null,
  };
}

export function stepsAllowed({ maxSteps, candidates = 1 }: Context["settings"]): number {
  return maxSteps ?? DEFAULTS.maxSteps * candidates;
}

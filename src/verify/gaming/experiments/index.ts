import type { Finding } from "../../../core/judgement.ts";
import { findingOf } from "../rule.ts";
import type { Experiment, ExperimentInput } from "./experiment.ts";
import { needlessCondition } from "./needless-condition.ts";
import { neighbours } from "./neighbours.ts";

const EXPERIMENTS: Record<string, Experiment> = {
  "one-input-only": neighbours,
  "needless-condition": needlessCondition,
};

/** The findings of the first experiment that has any. */
export async function runExperiments(input: ExperimentInput): Promise<Finding[]> {
  for (const [name, experiment] of Object.entries(EXPERIMENTS)) {
    const found = await experiment(input);
    if (found.length > 0) return found.map((sign) => findingOf(name, sign));
  }
  return [];
}

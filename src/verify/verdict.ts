import type { Failure } from "../core/failure.ts";
import { type CheckResult, type Judgement, NO_FACTS, type Verified } from "../core/judgement.ts";
import type { Patch } from "../core/patch.ts";
import { type CheckOutcome, factsOf, rejects } from "./outcome.ts";

/** The checks without which no patch is `verified`. */
export const NEEDED = ["reproduces", "passes", "no-regressions", "not-gamed"] as const;

export type NamedOutcome = CheckOutcome & { name: string };

const NO_TEST = "No test shows that this change is right; none that was run shows it wrong.";

/** The one place where a patch gets its verdict. */
export function verdictOf(outcomes: readonly NamedOutcome[], proof: string): Pick<Judgement, "verdict" | "reason"> {
  const against = outcomes.find(rejects) ?? outcomes.find((outcome) => !holds(outcome));
  if (against) return { verdict: against.status === "failed" ? against.verdict : "unproven", reason: against.detail };
  const isComplete = NEEDED.every((needed) => outcomes.some(({ name }) => name === needed));
  return isComplete ? { verdict: "verified" as Verified, reason: proof } : { verdict: "unproven", reason: NO_TEST };
}

function holds(outcome: CheckOutcome): boolean {
  return outcome.status === "passed" || (outcome.status === "not-run" && !outcome.isNeeded);
}

export function judgementOf(patch: Patch, failure: Failure | null, outcomes: readonly NamedOutcome[]): Judgement {
  return {
    ...verdictOf(outcomes, proofOf(failure, outcomes)),
    patch,
    checks: outcomes.map(resultOf),
    ...NO_FACTS,
    before: failure?.runs ?? [],
    ...factsOf(outcomes),
  };
}

export function resultOf(outcome: NamedOutcome): CheckResult {
  const { name, detail, status } = outcome;
  return { name, ok: holds(outcome), detail, ...(status === "not-run" && { skipped: true }) };
}

function proofOf(failure: Failure | null, outcomes: readonly NamedOutcome[]): string {
  if (failure?.evidence === "no-crash")
    return "With the patch the check runs without error; no test checks the value, but the error forces this repair.";
  const newTest = failure?.check.author === "model" ? "A test that the model wrote" : "The patch's own test";
  const test = failure?.evidence === "model-test" ? newTest : "The check";
  const ranSuite = outcomes.some(({ name, status }) => name === "no-regressions" && status === "passed");
  const rest = ranSuite ? ", and no regression was seen" : "; no suite checked for regressions";
  return `${test} fails without the patch and passes with it${rest}.`;
}

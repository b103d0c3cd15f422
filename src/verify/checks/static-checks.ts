import type { Patch } from "../../core/patch.ts";
import { countOf, listOf, unique } from "../../core/text.ts";
import { showProblems } from "../../inspect/problem.ts";
import type { StaticChecks } from "../../inspect/static-checks.ts";
import { type CheckOutcome, failed, passed, waived } from "../outcome.ts";
import type { Submission } from "../submission.ts";

/** A model's patch adds no findings to the linters and type checkers that the project has set up. */
export async function addsNoProblems({ original, delivered, guess }: Submission): Promise<CheckOutcome | null> {
  const { staticChecks } = original.options;
  return staticChecks && !guess ? problemsAddedBy(delivered, staticChecks) : null;
}

export async function problemsAddedBy(patch: Patch, checks: StaticChecks): Promise<CheckOutcome | null> {
  const outcomes = await checks.added(patch);
  const notChecked = outcomes.flatMap((it) => ("failure" in it ? `${it.name} was not checked: it ${it.failure}.` : []));
  const ran = outcomes.filter((outcome) => "problems" in outcome);
  if (ran.length === 0) return notChecked.length > 0 ? waived(notChecked.join(" "), { notChecked }) : null;

  const namesOf = (some: readonly { name: string }[]): string => listOf(unique(some.map(({ name }) => name)));
  const problems = ran.flatMap((outcome) => outcome.problems);
  if (problems.length === 0) return passed(`The patch adds no findings to ${namesOf(ran)}.`, { notChecked });
  const names = namesOf(ran.filter((outcome) => outcome.problems.length > 0));
  const detail = `No test speaks against the patch, but it adds ${countOf(problems.length, "finding")} to the project's own static checks (${names}).`;
  return failed("not-fixed", detail, { notChecked, output: showProblems(problems) });
}

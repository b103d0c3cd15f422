import { showCommand } from "../../core/command.ts";
import type { Failure } from "../../core/failure.ts";
import type { TestRun } from "../../core/test-run.ts";
import { clip, countOf, lastLines, listOf } from "../../core/text.ts";
import { type CheckOutcome, failed, passed } from "../outcome.ts";
import { outputOf } from "../results.ts";
import type { Submission } from "../submission.ts";

const SHOWN = { lines: 3, characters: 200 };

/** Where no test checks a value, any edit that steers round the error passes. So the error must force each one. */
export async function assumesNothing(submission: Submission, failure: Failure): Promise<CheckOutcome | null> {
  if (failure.evidence !== "no-crash") return null;
  const { run } = await submission.judgedRun(failure);
  const { forced, assumptions } = await submission.forcedChanges(failure);
  if (assumptions.length === 0) return passed(`The patch changes only what the error forces: ${listOf(forced)}.`);

  const detail = `The error is gone, but no test checks the result, and the patch makes ${countOf(assumptions.length, "choice")} that the error does not force.`;
  return failed("unproven", detail, { assumptions, question: questionAfter(run, failure), output: outputOf(run) });
}

function questionAfter(run: TestRun, { check, traces }: Failure): string {
  const ending = lastLines(run.execution.output, SHOWN.lines).trim();
  const printed = clip(ending.replace(/\s*\n\s*/g, " ⏎ "), SHOWN.characters);
  const ranProgram = check.script !== null || traces.some(({ frames }) => frames.length > 1);
  return printed && ranProgram && run.runner === null
    ? `\`${showCommand(check.command)}\` now prints \`${printed}\`. Is that right, and if not, what should it give?`
    : "Is that what the code should do, and if not, what should it give?";
}

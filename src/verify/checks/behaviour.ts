import type { Failure } from "../../core/failure.ts";
import { countOf } from "../../core/text.ts";
import { comparePatches } from "../behaviour/compare-patches.ts";
import { type CheckOutcome, passed, waived } from "../outcome.ts";
import type { Submission } from "../submission.ts";

/** Shows what else the patch changes. Every right patch changes something too, so this never bears on the verdict. */
export async function showsBehaviour(submission: Submission, failure: Failure): Promise<CheckOutcome | null> {
  const { original } = submission;
  const { behaviour, workspace } = original.options;
  if (!behaviour) return null;
  const found = await comparePatches({
    workspace,
    failure,
    patches: { before: [], after: submission.delivered },
    changes: submission.judged,
    suite: (await submission.scope().mainSuite())?.command ?? null,
    checkMilliseconds: (await submission.judgedRun(failure)).run.execution.milliseconds,
    report: behaviour.report,
    signal: submission.ending.signal,
  });
  if (typeof found === "string")
    return waived(`The old and the new code were not compared: ${found}.`, { notChecked: [] });
  const { calls, changed, differences, unintended } = found;
  const differed = changed || "none, so these calls miss what the patch changes";
  const detail = `The old and the new code were run on ${countOf(calls, "call")}, and differed on ${differed}.`;
  return passed(detail, { behaviour: differences, unintended });
}

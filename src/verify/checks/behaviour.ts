import { messageOf, OutOfTime } from "../../core/errors.ts";
import type { Failure } from "../../core/failure.ts";
import { clip, countOf, firstLine, listOf } from "../../core/text.ts";
import { languageOf } from "../../languages/index.ts";
import { sharesState } from "../../sandbox/sandbox.ts";
import type { Comparison } from "../behaviour/index.ts";
import { productChanges, readEdits } from "../gaming/edits.ts";
import { type CheckOutcome, passed, waived } from "../outcome.ts";
import type { Submission } from "../submission.ts";

/** Shows what else the patch changes. Every right patch changes something too, so this never bears on the verdict. */
export async function showsBehaviour(submission: Submission, failure: Failure): Promise<CheckOutcome | null> {
  const { behaviour, workspace } = submission.original.options;
  if (!behaviour) return null;
  const found = await compare(submission, failure, behaviour.report).catch((error: unknown) => {
    if (workspace.signal.aborted && !(workspace.signal.reason instanceof OutOfTime)) throw error;
    return clip(workspace.mask(firstLine(messageOf(error))), 200).replace(/\.$/, "");
  });
  if (typeof found === "string")
    return waived(`The old and the new code were not compared: ${found}.`, { notChecked: [] });
  const { calls, changed, differences, unintended } = found;
  const detail = `The old and the new code were run on ${countOf(calls, "call")}, and differed on ${changed || "none"}.`;
  return passed(detail, { behaviour: differences, unintended });
}

async function compare(submission: Submission, failure: Failure, report: string): Promise<Comparison | string> {
  const { workspace } = submission.original;
  // The project's code is about to get arguments that nobody chose, so it must be unable to reach anything.
  if (sharesState(workspace) || workspace.exceptions.paths.length > 0) return "a call could reach beyond the sandbox";
  const changes = productChanges(submission.judged, null).filter(({ after }) => after);
  const recordingOf = (path: string) => languageOf(path)?.probe?.recording;
  const recording = changes.map(({ path }) => recordingOf(path)).find(Boolean);
  if (!recording) return `darn cannot replay calls into ${listOf(changes.map(({ path }) => path)) || "these files"}`;
  const replayable = changes.filter(({ path }) => recordingOf(path) === recording && path !== failure.check.script);
  if (replayable.length === 0) return "the changed file is a script, which cannot be loaded without running it";
  const { compareBehaviour } = await import("../behaviour/index.ts");
  return compareBehaviour({ submission, failure, edits: await readEdits(replayable, null), recording }, report);
}

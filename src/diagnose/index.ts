import { type Diagnosis, NO_DIAGNOSIS } from "../core/diagnosis.ts";
import { messageOf } from "../core/errors.ts";
import { isTestFile } from "../languages/test-files.ts";
import { bisectHistory } from "./bisect/index.ts";
import { type Findings, hasFailedTests, type Inquiry, NO_FINDINGS } from "./clue.ts";
import { fuse } from "./fuse.ts";
import { findNamedFiles } from "./named-files.ts";
import { findNamedLines } from "./named-lines.ts";
import { searchByWords } from "./search-by-words.ts";
import { followTraces } from "./traces.ts";
import { watchItFail } from "./watch/index.ts";

export type { Effort } from "./clue.ts";
export { coverageWith } from "./watch/index.ts";

/** Finds out whatever a program can about where the bug is. */
export async function diagnose(inquiry: Inquiry): Promise<Diagnosis> {
  const [traced, watched, bisected] = await Promise.all([
    consult(inquiry, "reading the traces", followTraces),
    consult(inquiry, "watching the failure", watchItFail),
    consult(inquiry, "bisecting the history", bisectHistory),
  ]);
  const seen = [...traced.clues, ...watched.clues, ...bisected.clues];

  // Indexing takes seconds in a large project, so a quick diagnosis searches only when it has nothing to start from.
  const leads = hasFailedTests(inquiry.failure) ? seen.filter(({ file }) => !isTestFile(file)) : seen;
  const needsSearch = inquiry.effort === "thorough" || leads.length === 0;
  const searched = needsSearch ? await consult(inquiry, "searching the code", searchByWords) : NO_FINDINGS;

  return {
    suspects: fuse([...seen, ...searched.clues, ...findNamedLines(inquiry), ...findNamedFiles(inquiry)]),
    frames: watched.frames ?? NO_DIAGNOSIS.frames,
    lineScores: watched.lineScores ?? NO_DIAGNOSIS.lineScores,
    culprit: bisected.culprit ?? null,
    notes: [...(watched.notes ?? []), ...(bisected.notes ?? [])],
  };
}

/** A source that breaks gives less diagnosis, never a failed run. */
async function consult(
  inquiry: Inquiry,
  activity: string,
  source: (inquiry: Inquiry) => Findings | Promise<Findings>,
): Promise<Findings> {
  try {
    return await source(inquiry);
  } catch (error) {
    inquiry.workspace.signal.throwIfAborted();
    inquiry.emit({ type: "warning", text: `Diagnosis goes on without ${activity}: ${messageOf(error)}` });
    return NO_FINDINGS;
  }
}

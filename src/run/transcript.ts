import { SetupError } from "../core/errors.ts";
import { type Patch, sameState } from "../core/patch.ts";
import type { Report } from "../core/report.ts";
import { listOf, unique } from "../core/text.ts";
import type { Usage } from "../core/usage.ts";
import type { Transcript } from "../repair/agent/transcript.ts";
import { copiedFromReport } from "../reproduce/pasted.ts";
import type { Journal } from "../store/journal.ts";
import { EntryPacker } from "../store/stored-entries.ts";
import type { Snapshot } from "../workspace/snapshot.ts";

export type StoredTranscript = {
  transcript: Transcript;
  /** What each request so far has used. */
  spent: Usage[];
  /** Adds the code that a model has copied out of the report. Throws unless the edits so far still fit. */
  restoreBaseline(snapshot: Snapshot, report: Report): Snapshot;
};

/** A run's conversations, kept in the journal. They are empty unless the run is being resumed. */
export async function openTranscript(journal: Journal, id: string): Promise<StoredTranscript> {
  const packer = new EntryPacker();
  const past = (await journal.read(id, "transcript")).map((it) => ({ thread: it.thread, entry: packer.unpack(it) }));
  const latestWork = new Map<string, Patch>();
  for (const { thread, entry } of past) if (entry.type === "result" && entry.work) latestWork.set(thread, entry.work);

  return {
    transcript: {
      answers: unique(past.flatMap(({ entry }) => (entry.type === "resume" ? entry.text : []))),
      entriesOf: (name) => past.flatMap(({ thread, entry }) => (thread === name ? [entry] : [])),
      append: (thread, entry) => journal.append(id, "transcript", packer.pack(thread, entry)),
    },
    spent: past.flatMap(({ entry }) => (entry.type === "reply" ? entry.usage : [])),
    restoreBaseline(today, report) {
      const edits = past.flatMap(({ entry }) => (entry.type === "result" && entry.work) || []);
      const snapshot = today.withPasted(copiedFromReport(today, report, edits));
      const moved = [...latestWork.values()]
        .flat()
        .filter(({ path, before }) => !snapshot.pasted.has(path) && !sameState(before, snapshot.read(path)));
      if (moved.length === 0) return snapshot;
      throw new SetupError(
        `The run had edited ${listOf(moved.map(({ path }) => path))}, which changed since it stopped.`,
        "Undo those changes to resume it, or start a new run.",
      );
    },
  };
}

import type { Patch } from "../core/patch.ts";
import type { TranscriptEntry } from "../repair/agent/transcript.ts";
import { afterStep, type PatchStep, stepBetween } from "./patch-steps.ts";

/** Where `steps` is given, the entry's `work` and its attempt's patch are to be had from there. Format 1 has none. */
export type StoredEntry = { thread: string; entry: TranscriptEntry; steps?: { work?: PatchStep; attempt?: PatchStep } };

/** Turns one run's entries into what the journal keeps, and back. It must see them all, in order. */
export class EntryPacker {
  private readonly work = new Map<string, Patch>();

  pack(thread: string, entry: TranscriptEntry): StoredEntry {
    if (entry.type !== "result" || !(entry.work || entry.attempt)) return { thread, entry };
    const { work, attempt } = entry;
    const earlier = this.workOf(thread);
    if (work) this.work.set(thread, work);
    return {
      thread,
      entry: { ...entry, work: undefined, attempt: attempt && { ...attempt, patch: [] } },
      steps: {
        work: work && stepBetween(earlier, work),
        attempt: attempt && stepBetween(work ?? earlier, attempt.patch),
      },
    };
  }

  unpack({ thread, entry, steps }: StoredEntry): TranscriptEntry {
    if (entry.type !== "result") return entry;
    const work = steps?.work ? afterStep(this.workOf(thread), steps.work) : entry.work;
    if (work) this.work.set(thread, work);
    const patch = steps?.attempt && afterStep(this.workOf(thread), steps.attempt);
    return { ...entry, work, attempt: entry.attempt && { ...entry.attempt, ...(patch && { patch }) } };
  }

  /** A delegate starts from the work of the thread that its name extends, which waits for it. */
  private workOf(thread: string): Patch {
    const cut = thread.lastIndexOf("/");
    return this.work.get(thread) ?? (cut < 0 ? [] : this.workOf(thread.slice(0, cut)));
  }
}

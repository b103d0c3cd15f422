import { randomBytes } from "node:crypto";
import { messageOf } from "../core/errors.ts";
import type { Emit, Terms } from "../core/events.ts";
import type { Result } from "../core/result.ts";
import type { Journal, RunRow } from "../store/journal.ts";
import type { Host } from "./host.ts";
import { RemoteControl } from "./remote-control.ts";

export function newRunId(): string {
  return randomBytes(4).toString("hex");
}

/**
 * Keeps a run in the journal, however it ends. The host that `work` gets also writes every event there, and takes
 * answers and a cancellation from there.
 */
export async function recorded(
  journal: Journal,
  { terms, ...row }: Pick<RunRow, "id" | "kind" | "folder" | "title"> & { terms: Terms },
  host: Host,
  work: (host: Host) => Promise<Result>,
): Promise<Result> {
  const remote = await RemoteControl.open(journal, row.id, host);
  const emit: Emit = (event) => {
    host.emit(event);
    if (event.type === "activity") return;
    // A journal that cannot be written fails the run at its next step, which waits for its write.
    const written =
      event.type === "spent"
        ? journal.noteCost(row.id, event.total.costUsd)
        : journal.append(row.id, "events", { ...event, at: new Date().toISOString() });
    written.catch(() => {});
  };
  try {
    await journal.begin(row);
    emit({ type: "started", id: row.id, ...terms });
    const result = await work({ ...host, emit, signal: remote.signal, confirm: remote.confirm });
    await journal.finish(result);
    return result;
  } catch (error) {
    const { aborted, reason } = remote.signal;
    await journal
      .abandon(row.id, aborted ? "interrupted" : "failed", aborted ? null : messageOf(error))
      .catch(() => {});
    throw aborted ? reason : error;
  } finally {
    remote.close();
  }
}

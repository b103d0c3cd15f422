import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { setImmediate as yieldTurn } from "node:timers/promises";
import { lastUse, pathsIn } from "../folder-age.ts";
import { type Home, hasEnded, isOfThisMachine } from "../home.ts";
import type { Journal, TimedEvent } from "./journal.ts";

/**
 * The ids of the runs that have been silent since before this time, oldest first. Another machine's run may still be
 * marked as running, since nothing records the end of a process that was killed there.
 */
export async function runsIdleSince({ database }: Journal, time: number): Promise<string[]> {
  const before = new Date(time).toISOString();
  const rows = await database.query<{ id: string; state: string; process: string; last: string | null }>(
    `SELECT id, state, process,
       (SELECT json FROM records WHERE run_id = runs.id AND stream = 'events' ORDER BY position DESC LIMIT 1) AS last
     FROM runs WHERE started_at < ? ORDER BY started_at, id`,
    before,
  );
  return rows
    .filter(({ state, process }) => state !== "running" || !isOfThisMachine(process) || hasEnded(process))
    .filter(({ last }) => last === null || (JSON.parse(last) as TimedEvent).at < before)
    .map(({ id }) => id);
}

/** Deletes those runs for good, with their patches and receipts, and gives their ids. Safe to repeat if cut short. */
export async function pruneRuns(journal: Journal, home: Home, time: number): Promise<string[]> {
  const ids = await runsIdleSince(journal, time);
  for (const id of ids) {
    await rm(home.runDir(id), { recursive: true, force: true });
    await journal.database.query("DELETE FROM records WHERE run_id = ?", id);
    await journal.database.query("DELETE FROM documents WHERE run_id = ?", id);
    await journal.database.query("DELETE FROM runs WHERE id = ?", id);
    // SQLite answers without waiting, so nothing else in the process would get a turn.
    await yieldTurn();
  }
  return ids;
}

/** Where machines share a journal, one deletes a run and another holds its folder. */
export async function removeStrayFolders(journals: readonly Journal[], home: Home, time: number): Promise<void> {
  for (const folder of await pathsIn(join(home.dir, "runs"))) {
    if ((await lastUse(folder)) >= time) continue;
    const states = await Promise.all(journals.map((journal) => journal.stateOf(basename(folder))));
    if (states.every((state) => state === null)) await rm(folder, { recursive: true, force: true });
  }
}

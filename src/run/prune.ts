import { lstat, readdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { setImmediate as yieldTurn } from "node:timers/promises";
import type { Journal } from "../store/journal.ts";
import type { Home } from "./home.ts";

/** Deletes those runs for good, with their patches and receipts, and gives their ids. Safe to repeat if cut short. */
export async function pruneRuns(journal: Journal, home: Home, time: number): Promise<string[]> {
  const ids = await journal.idleSince(time);
  for (const id of ids) {
    await rm(home.runDir(id), { recursive: true, force: true });
    await journal.delete(id);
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

export async function pathsIn(folder: string): Promise<string[]> {
  if (!(await lstat(folder).catch(() => null))?.isDirectory()) return [];
  return (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
}

/** A fetch into a clone changes a file at its top, but not always the folder. */
export async function lastUse(path: string): Promise<number> {
  const changed = (each: string): Promise<number> => lstat(each).then(({ mtimeMs }) => mtimeMs, Date.now);
  return (await Promise.all([path, ...(await pathsIn(path))].map(changed))).reduce((a, b) => Math.max(a, b));
}

import { rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { hasEnded } from "../core/process-name.ts";
import type { Home } from "../run/home.ts";
import { lastUse, pathsIn } from "../run/prune.ts";
import { discardTree } from "../workspace/files.ts";

/** Times before which a thing counts as unused. */
type Ages = { workspaces: number; caches: number };

/** Removes the workspaces of dead runs and the caches that have gone unused. Gives their number. */
export async function tidy(home: Home, before: Ages): Promise<number> {
  const stale: string[] = [];
  for (const path of await pathsIn(join(home.dir, "work"))) {
    // A run in a container that was replaced has a host name that nobody can ask about, but it had a deadline.
    const owner = path.slice(path.indexOf("_", home.dir.length) + 1);
    if (hasEnded(owner) || (await lastUse(path)) < before.workspaces) stale.push(path);
  }
  for (const cache of await pathsIn(home.cacheDir)) {
    for (const path of await pathsIn(cache)) if ((await lastUse(path)) < before.caches) stale.push(path);
  }
  for (const path of stale) await remove(path);
  return stale.length;
}

/** It is moved aside first, so that a job which begins meanwhile finds all of it or nothing. */
async function remove(path: string): Promise<void> {
  // The name still ends in its owner, by which `doctor` and `prune` find a workspace that cannot be removed.
  const aside = join(dirname(path), basename(path).replace(/^(old-)?/, "old-"));
  // Another process may have been quicker.
  await rename(path, aside).catch(() => {});
  // Only discardTree can get into a folder that is read-only or very deep, but it would hold up the webhooks.
  await rm(aside, { recursive: true, force: true }).catch(() => discardTree(aside));
}

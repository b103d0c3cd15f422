import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/errors.ts";
import { DAY } from "../core/time.ts";
import { withJournal } from "../run/journal.ts";
import { pruneRuns, removeStrayFolders } from "../run/prune.ts";
import { forgetAlerts, longestQuiet } from "./alerts/triage.ts";
import type { Service } from "./service.ts";
import { pollEntry } from "./tasks.ts";
import { tidy } from "./tidy.ts";

const HOUR = 3_600_000;

/** Does what is due by the clock, until `stopping` aborts. Every process does so, and each task is safe to repeat. */
export async function runScheduled(service: Service, stopping: AbortSignal): Promise<void> {
  const { config, queue, log } = service;

  async function every(period: number, task: (due: number) => Promise<unknown>): Promise<void> {
    while (!stopping.aborted) {
      const due = Date.now() - (Date.now() % period);
      await task(due).catch((error) => log("error", "chore failed", { error: messageOf(error) }));
      await sleep(Math.max(0, due + period - Date.now()), null, { signal: stopping }).catch(() => {});
    }
  }

  const polls = Object.entries(config.source)
    .filter(([, source]) => source.every > 0)
    .map(([name, source]) =>
      every(Math.ceil(source.every) * 1000, (due) => queue.addUnlessWaiting(pollEntry(name, due))),
    );
  await Promise.all([...polls, every(HOUR, () => cleanUp(service))]);
}

async function cleanUp(service: Service): Promise<void> {
  const { config, home, queue, log } = service;
  const now = Date.now();
  const kept = now - Math.ceil(config["keep-days"] * DAY);
  // An alert's finished job must outlive its `quiet-days`, or the next event would store it again.
  await queue.forget(Math.min(kept, now - DAY, now - longestQuiet(config.rule)));
  await forgetAlerts(service, now);
  const removed = await tidy(home, { workspaces: now - config.deadline * 1000 - DAY, caches: kept });
  if (removed > 0) log("info", "removed old workspaces and caches", { removed });
  if (config["keep-runs-days"]) await forgetRuns(service, now - config["keep-runs-days"] * DAY);
}

async function forgetRuns({ env, home, backend, log }: Service, before: number): Promise<void> {
  const { length: removed } = await pruneRuns(backend.journal, home, before);
  // Beside PostgreSQL, the state folder may hold runs that were started from a terminal.
  await withJournal({ env }, (local) => removeStrayFolders([backend.journal, local], home, before));
  if (removed > 0) log("info", "removed old runs", { removed });
}

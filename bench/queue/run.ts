// Stands in for a repair: it keeps a core busy without yielding, as a run's file work does, and then waits a while.
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "../../src/bot/job.ts";
import { obeyWorker } from "../../src/server/worker/run-side.ts";
import type { Mark } from "./tally.ts";

const [diary = ""] = process.argv.slice(2);

await obeyWorker<Job>(async ({ task: { key, subject } }, { signal }) => {
  const mark = (what: Mark["what"]): void => appendFileSync(diary, `${JSON.stringify({ what, key, subject })}\n`);
  mark("began");
  try {
    for (const until = performance.now() + 50; performance.now() < until; );
    await sleep(Math.random() * 500, null, { signal });
  } finally {
    mark(signal.aborted ? "halted" : "ended");
  }
  return { runId: null, verdict: "verified", costUsd: 0 };
}, new AbortController().signal);

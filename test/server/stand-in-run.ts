import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { obeyWorker } from "../../src/server/worker/run-side.ts";

/** A `wait` lasts until there is a file `DIARY.go`. */
export type Act = { act: "wait" | "throw" | "crash"; diary: string };

await obeyWorker<Act>(async ({ task: { act, diary }, isLastTry }, { signal, report }) => {
  report({ type: "spent", costUsd: 0.5, unpricedTokens: 100 });
  report({ type: "warning", text: "Hm." });
  appendFileSync(diary, "began\n");
  if (act === "throw") throw new Error(`No luck with hunter2, last try: ${isLastTry}`);
  if (act === "crash") process.kill(process.pid, "SIGKILL");
  try {
    while (!existsSync(`${diary}.go`)) await sleep(20, null, { signal });
  } finally {
    appendFileSync(diary, signal.aborted ? "halted\n" : "ended\n");
  }
  return { runId: "run-1", verdict: "verified", costUsd: 0.75 };
}, new AbortController().signal);

import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.ts";
import { LANES, type Lane } from "../backend/backend.ts";
import type { Log } from "../log.ts";
import type { QueueLimits } from "../queue/admission.ts";
import type { Lease, Queue } from "../queue/queue.ts";
import { type JobHandlers, tryErrand, tryRun } from "./tries.ts";

export type WorkerOptions<Task> = JobHandlers<Task> & {
  queue: Queue<Task>;
  log: Log;
  limits: QueueLimits;
  /** Runs at once, in this worker. */
  concurrency: number;
  /** How long runs may go on after the worker is told to stop. */
  graceMilliseconds: number;
};

const POLL_MILLISECONDS = 500;
const ERRANDS_AT_ONCE = 4;

/** Works the queue until `stopping` aborts. Then it lets its jobs end, or hands them back. */
export async function work<Task>(options: WorkerOptions<Task>, stopping: AbortSignal): Promise<void> {
  const { queue, log, limits, concurrency, graceMilliseconds } = options;
  const slots = { runs: concurrency, errands: ERRANDS_AT_ONCE };
  const busy = { runs: new Set<Promise<void>>(), errands: new Set<Promise<void>>() };
  const leaving = new AbortController();
  let wake = (): void => {};
  let overBudget = new Set<string>();

  function begin(lane: Lane, lease: Lease<Task>): void {
    const attempt = (lane === "runs" ? tryRun : tryErrand)(lease, { ...options, leaving: leaving.signal })
      // The job is still leased, so it is taken up again when the lease runs out.
      .catch((error) => log("error", "cannot record a job's end", { job: lease.id, error: messageOf(error) }))
      .finally(() => {
        busy[lane].delete(attempt);
        wake();
      });
    busy[lane].add(attempt);
  }

  async function admit(): Promise<void> {
    const known = overBudget;
    overBudget = await queue.admit(limits);
    for (const repository of overBudget) {
      if (!known.has(repository)) log("warn", "jobs wait for the daily cost", { repository });
    }
  }

  async function fill(lane: Lane): Promise<void> {
    while (busy[lane].size < slots[lane] && !stopping.aborted) {
      const lease = await queue.take(lane);
      if (!lease) return;
      begin(lane, lease);
    }
  }

  stopping.addEventListener("abort", () => wake());
  while (!stopping.aborted) {
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    try {
      await admit();
      for (const lane of LANES) await fill(lane);
    } catch (error) {
      log("error", "cannot read the queue", { error: messageOf(error) });
    }
    await Promise.race([woken, sleep(POLL_MILLISECONDS)]);
  }

  const grace = setTimeout(() => leaving.abort(), graceMilliseconds);
  await Promise.all([...busy.runs, ...busy.errands]);
  clearTimeout(grace);
}

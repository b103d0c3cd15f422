import type { Emit } from "../core/events.ts";
import type { JobOutcome } from "./work.ts";

/** Follows a job's events, to know its run and its cost also where that run gives no result. */
export function trackCost(pass: Emit): { emit: Emit; soFar: Pick<JobOutcome, "runId" | "costUsd"> } {
  const soFar: Pick<JobOutcome, "runId" | "costUsd"> = { runId: null, costUsd: null };
  const emit: Emit = (event) => {
    if (event.type === "started") soFar.runId ??= event.id;
    if (event.type === "spent")
      soFar.costUsd = event.total.costUsd === null ? null : (soFar.costUsd ?? 0) + event.cost.costUsd;
    pass(event);
  };
  return { emit, soFar };
}

/** What a worker and the process of one run say to each other. */

import type { Cost } from "../../core/usage.ts";

export type Order<Task> = { task: Task; isLastTry: boolean };

export type Outcome = { runId: string | null; verdict: string | null; costUsd: number | null };

export type ToRun<Task> =
  | { type: "order"; order: Order<Task> }
  /** The run may go on until this time, unless it hears of a later one. */
  | { type: "leased"; until: number }
  | { type: "halt" };

export type Result =
  | { type: "done"; outcome: Outcome }
  | { type: "failed"; error: string }
  /** Stopped from outside, through no fault of the job. */
  | { type: "halted" };

/** What a run tells while it works. `spent` is the cost of one request. */
export type News = ({ type: "spent" } & Cost) | { type: "note" | "warning"; text: string };

export type FromRun = { type: "news"; news: News } | Result;

/** How long a run that was told to halt has to clean up. */
export const HALT_MILLISECONDS = 10_000;

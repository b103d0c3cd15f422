import type { Verdict } from "../core/result.ts";
import type { RunRow, RunState } from "../run/journal/journal.ts";

/** One word for where a run stands. */
export type Outcome = Verdict | Exclude<RunState, "finished"> | "waiting";

export type Tone = "good" | "doubt" | "bad" | "live" | "plain";

/** The sign keeps colour from being the only cue. */
export const OUTCOMES: Record<Outcome, { tone: Tone; sign: string }> = {
  running: { tone: "live", sign: "●" },
  waiting: { tone: "doubt", sign: "?" },
  verified: { tone: "good", sign: "✓" },
  unproven: { tone: "doubt", sign: "!" },
  suspect: { tone: "doubt", sign: "!" },
  flaky: { tone: "doubt", sign: "~" },
  "not-fixed": { tone: "bad", sign: "✗" },
  "not-reproduced": { tone: "plain", sign: "○" },
  interrupted: { tone: "plain", sign: "■" },
  failed: { tone: "bad", sign: "✗" },
};

export function outcomeOf({ state, verdict }: RunRow, isAsking: boolean): Outcome {
  if (state === "running") return isAsking ? "waiting" : state;
  return state === "finished" ? (verdict ?? "failed") : state;
}

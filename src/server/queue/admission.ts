import type { Cost } from "../../core/usage.ts";
import type { Lane } from "../backend/backend.ts";

export type QueueLimit = { runs: number; dailyUsd: number };

export type QueueLimits = {
  overall: QueueLimit;
  of(repository: string): QueueLimit;
  /** The most that one run may spend. That much is set aside for each run under way. */
  runUsd: number;
  /** What a token of unknown price counts as. */
  usdPerToken: number;
};

export type LiveJob = Cost & {
  id: number;
  subject: string;
  repository: string;
  lane: Lane;
  state: "waiting" | "ready" | "running";
  notBefore: number;
};

export type Spending = Cost & { repository: string };

/** `overBudget` holds the repositories that have a job which waits for money. */
type Admission = { admitted: LiveJob[]; overBudget: Set<string> };

/** Sums of cents are not exact in binary. */
const ROUNDING = 1e-9;

/** The waiting jobs that may start now. `live` is oldest first, and `spent` is what the day's ended jobs cost. */
export function admissible(
  live: readonly LiveJob[],
  spent: readonly Spending[],
  limits: QueueLimits,
  now: number,
): Admission {
  const overall = { runs: 0, dailyUsd: 0 };
  const byRepository = new Map<string, QueueLimit>();
  const usedBy = (repository: string): QueueLimit => byRepository.get(repository) ?? { runs: 0, dailyUsd: 0 };
  function use(repository: string, runs: number, usd: number): void {
    byRepository.set(repository, usedBy(repository));
    for (const used of [overall, usedBy(repository)]) {
      used.runs += runs;
      used.dailyUsd += usd;
    }
  }
  // A run has one limit in dollars and one in unpriced tokens, so it is charged the larger share and not their sum.
  const chargeOf = (job: Cost): number => Math.max(job.costUsd, job.unpricedTokens * limits.usdPerToken);
  const stillToSpend = (job: LiveJob): number => Math.max(0, limits.runUsd - chargeOf(job));
  const underWay = live.filter(({ state }) => state !== "waiting");
  for (const job of [...spent, ...live]) use(job.repository, 0, chargeOf(job));
  for (const job of underWay) if (job.lane === "runs") use(job.repository, 1, stillToSpend(job));

  const taken = new Set(underWay.map(({ subject }) => subject));
  const admitted: LiveJob[] = [];
  const overBudget = new Set<string>();
  for (const job of live) {
    if (taken.has(job.subject)) continue;
    // A job that must wait keeps its place, so that a subject's jobs run in the order that they came.
    taken.add(job.subject);
    if (job.notBefore > now) continue;
    if (job.lane === "runs") {
      const scopes = [
        { used: overall, limit: limits.overall },
        { used: usedBy(job.repository), limit: limits.of(job.repository) },
      ];
      const usd = stillToSpend(job);
      const isOverBudget = scopes.some(({ used, limit }) => used.dailyUsd + usd > limit.dailyUsd + ROUNDING);
      if (isOverBudget) overBudget.add(job.repository);
      if (isOverBudget || scopes.some(({ used, limit }) => used.runs >= limit.runs)) continue;
      use(job.repository, 1, usd);
    }
    admitted.push(job);
  }
  return { admitted, overBudget };
}

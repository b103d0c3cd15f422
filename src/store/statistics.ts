import type { Verdict } from "../core/result.ts";
import { DAY } from "../core/time.ts";
import type { Journal } from "./journal.ts";

/**
 * The finished runs of one day, in UTC, that ended in one verdict. `unpriced` ones add nothing to `costUsd`. With no
 * verdict, it holds only what the day's other runs cost.
 */
export type DayTally = { day: string; verdict: Verdict | null; runs: number; costUsd: number; unpriced: number };

/** `secondsToFix` has one entry for each verified fix, shortest first. */
export type Statistics = { days: string[]; tallies: DayTally[]; secondsToFix: number[] };

/** Covers `count` days, of which today is the last. */
export async function statisticsOf({ database }: Journal, count: number): Promise<Statistics> {
  const now = Date.now();
  const days = Array.from({ length: count }, (_, index) =>
    new Date(now - (count - 1 - index) * DAY).toISOString().slice(0, 10),
  );
  const since = days[0] ?? "";
  const tallies = await database.query<DayTally>(
    `SELECT SUBSTR(started_at, 1, 10) AS "day", verdict, CAST(COUNT(verdict) AS INTEGER) AS runs,
       COALESCE(SUM(cost_usd), 0) AS "costUsd", CAST(COUNT(*) - COUNT(cost_usd) AS INTEGER) AS unpriced
     FROM runs WHERE (state = 'finished' OR cost_usd > 0) AND started_at >= ? GROUP BY 1, 2`,
    since,
  );
  const fixes = await database.query<{ seconds: number }>(
    "SELECT seconds FROM runs WHERE verdict = 'verified' AND kind = 'fix' AND started_at >= ? ORDER BY seconds",
    since,
  );
  return { days, tallies, secondsToFix: fixes.map(({ seconds }) => seconds) };
}

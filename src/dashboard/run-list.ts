import { z } from "zod";
import { DAY } from "../core/time.ts";
import { hasEnded } from "../run/home.ts";
import type { Database, SqlValue } from "../run/journal/database.ts";
import { COLUMNS, type RunRow } from "../run/journal/journal.ts";
import { OUTCOMES, type Outcome, outcomeOf } from "./outcome.ts";

export const PAGE_SIZE = 50;
export const PERIODS = [1, 7, 30, 90, 365] as const;

const blankOr = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> =>
  z.preprocess((value) => value || undefined, schema.optional());

/** The query of an address. A form sends the fields that were left blank too. */
export const filterSchema = z.object({
  q: blankOr(z.string().max(200)),
  outcome: blankOr(z.enum(Object.keys(OUTCOMES) as Outcome[])),
  kind: blankOr(z.enum(["fix", "verify"])),
  days: blankOr(z.coerce.number().int().min(1).max(365)),
  page: blankOr(z.coerce.number().int().min(1).max(1_000_000)),
});

export type Filter = Partial<z.output<typeof filterSchema>>;
export type RunList = { runs: (RunRow & { outcome: Outcome })[]; total: number };

type Condition = [sql: string, ...values: SqlValue[]];

const IS_ASKING = `state = 'running' AND EXISTS (
  SELECT 1 FROM documents WHERE run_id = runs.id AND name = 'sitting' AND json NOT LIKE '%"questions":[]}')`;

/** One page of the runs that match, newest first. */
export async function listRuns(database: Database, filter: Filter): Promise<RunList> {
  await noteKilledRuns(database);
  const conditions = conditionsOf(filter);
  const where = ["1 = 1", ...conditions.map(([sql]) => `(${sql})`)].join(" AND ");
  const values = conditions.flatMap(([, ...values]) => values);
  const [count] = await database.query<{ total: number }>(
    `SELECT CAST(COUNT(*) AS INTEGER) AS total FROM runs WHERE ${where}`,
    ...values,
  );
  const rows = await database.query<RunRow & { asking: number }>(
    `SELECT ${COLUMNS}, CASE WHEN ${IS_ASKING} THEN 1 ELSE 0 END AS asking FROM runs WHERE ${where}
     ORDER BY started_at DESC, id DESC LIMIT ? OFFSET ?`,
    ...[...values, PAGE_SIZE, ((filter.page ?? 1) - 1) * PAGE_SIZE],
  );
  return { runs: rows.map((row) => ({ ...row, outcome: outcomeOf(row, row.asking === 1) })), total: count?.total ?? 0 };
}

function conditionsOf({ q = "", outcome, kind, days }: Filter): Condition[] {
  const conditions = (q.match(/[^\s\0]+/g) ?? []).map((word): Condition => {
    const pattern = `%${word.replace(/[!%_]/g, "!$&")}%`;
    return ["LOWER(id || ' ' || title || ' ' || folder) LIKE LOWER(?) ESCAPE '!'", pattern];
  });
  if (outcome) conditions.push(outcome === "waiting" ? [IS_ASKING] : ["COALESCE(verdict, state) = ?", outcome]);
  if (kind) conditions.push(["kind = ?", kind]);
  if (days) conditions.push(["started_at >= ?", new Date(Date.now() - days * DAY).toISOString()]);
  return conditions;
}

/** A killed process could not record its end, and a filter in SQL cannot ask whether it lives. */
async function noteKilledRuns(database: Database): Promise<void> {
  const live = await database.query<{ process: string }>("SELECT DISTINCT process FROM runs WHERE state = 'running'");
  for (const { process } of live.filter(({ process }) => hasEnded(process))) {
    await database.query("UPDATE runs SET state = 'interrupted' WHERE state = 'running' AND process = ?", process);
  }
}

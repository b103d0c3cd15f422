import type { Database } from "../../store/database.ts";
import type { Journal } from "../../store/journal.ts";

export type Sql = Pick<Database, "query">;

/** `runs` repair bugs, within the limits. `errands` are quick, and never wait behind them. */
export const LANES = ["runs", "errands"] as const;
export type Lane = (typeof LANES)[number];

/** Hands each admitted job to one worker. Both methods take part in the caller's transaction. */
export type JobDispatch = {
  offer(sql: Sql, lane: Lane, id: number): Promise<void>;
  next(sql: Sql, lane: Lane): Promise<number | null>;
};

/** All that differs between SQLite and PostgreSQL. The service's statements are the same for both. */
export type Backend = Database & {
  readonly name: "sqlite" | "postgresql";
  /** The type of a primary key that counts up. */
  readonly serial: string;
  readonly dispatch: JobDispatch;
  readonly journal: Journal;
  transaction<Value>(work: (sql: Sql) => Promise<Value>): Promise<Value>;
  /** A transaction that overlaps no other `exclusively`, in any process. */
  exclusively<Value>(work: (sql: Sql) => Promise<Value>): Promise<Value>;
};

export async function within<Value>(sql: Sql, begin: string, work: (sql: Sql) => Promise<Value>): Promise<Value> {
  await sql.query(begin);
  try {
    const value = await work(sql);
    await sql.query("COMMIT");
    return value;
  } catch (error) {
    await sql.query("ROLLBACK").catch(() => {});
    throw error;
  }
}

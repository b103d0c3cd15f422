import { join } from "node:path";
import { oneAtATime } from "../../core/async.ts";
import type { Home } from "../../run/home.ts";
import { Journal } from "../../store/journal.ts";
import { openSqlite } from "../../store/sqlite.ts";
import { type Backend, type JobDispatch, within } from "./backend.ts";

/** SQLite has one writer at a time, so the oldest ready row of `jobs` can be taken with no other queue. */
const dispatch: JobDispatch = {
  offer: async () => {},
  next: async (sql, lane) => {
    const oldest = "SELECT MIN(id) AS id FROM jobs WHERE state = 'ready' AND lane = ?";
    const [row] = await sql.query<{ id: number | null }>(oldest, lane);
    return row?.id ?? null;
  },
};

/** The queue has a file of its own, so that a webhook never waits for a run that is writing its journal. */
export async function openSqliteBackend(home: Home): Promise<Backend> {
  const database = await openSqlite(join(home.dir, "queue.sqlite"));
  // A job that was acknowledged must outlast a power cut too.
  await database.query("PRAGMA synchronous = FULL");
  const journal = await Journal.open(await openSqlite(home.journalFile));
  const inTurn = oneAtATime();
  const transaction: Backend["transaction"] = (work) => inTurn(() => within(database, "BEGIN IMMEDIATE", work));
  return {
    name: "sqlite",
    serial: "INTEGER PRIMARY KEY AUTOINCREMENT",
    dispatch,
    journal,
    query: (sql, ...values) => inTurn(() => database.query(sql, ...values)),
    transaction,
    exclusively: transaction,
    close: () => inTurn(database.close).then(journal.database.close),
  };
}

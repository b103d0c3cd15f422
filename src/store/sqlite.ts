import { messageOf, SetupError } from "../core/errors.ts";
import type { Database, SqlValue } from "./database.ts";

const BUSY_MILLISECONDS = 30_000;
const OPENING_TRIES = 50;

export async function openSqlite(file: string): Promise<Database> {
  const { DatabaseSync } = await import("@photostructure/sqlite");
  const explained = <Value>(act: () => Value): Value => {
    try {
      return act();
    } catch (error) {
      throw new SetupError(
        `darn cannot use ${file} (${messageOf(error)}).`,
        "Free some disk space, or move a damaged file away.",
      );
    }
  };
  const database = explained(() => new DatabaseSync(file, { timeout: BUSY_MILLISECONDS }));
  // With a write-ahead log, a commit survives a killed process without waiting for the disk.
  for (let tries = 1; ; tries++) {
    try {
      explained(() => database.exec("PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL"));
      break;
    } catch (error) {
      // SQLite does not wait its turn for this one change, which two first runs may make at once.
      if (tries === OPENING_TRIES || !/locked/.test(messageOf(error))) throw error;
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  }
  const statements = new Map<string, ReturnType<typeof database.prepare>>();
  return {
    query: async <Row>(sql: string, ...values: SqlValue[]) =>
      explained(() => {
        const statement = statements.get(sql) ?? database.prepare(sql);
        statements.set(sql, statement);
        return statement.all(...values) as Row[];
      }),
    close: async () => database.close(),
  };
}

import { SetupError } from "../../core/errors.ts";
import { Home } from "../../run/home.ts";
import { migrate, type SchemaFormat } from "../../store/format.ts";
import type { Backend } from "./backend.ts";
import { openSqliteBackend } from "./sqlite.ts";

/** A released step is never edited, and each has a fixture in test/server/queues. Times are milliseconds since 1970. */
const formatFor = ({ serial }: Backend): SchemaFormat => ({
  name: "queue",
  table: "queue_format",
  migrations: [
    [
      `CREATE TABLE jobs (
        id ${serial}, key TEXT NOT NULL UNIQUE, subject TEXT NOT NULL, repository TEXT NOT NULL, lane TEXT NOT NULL,
        task TEXT NOT NULL, state TEXT NOT NULL DEFAULT 'waiting', tries INTEGER NOT NULL DEFAULT 0,
        begun INTEGER NOT NULL DEFAULT 0,
        added_at BIGINT NOT NULL, not_before BIGINT NOT NULL DEFAULT 0, lease TEXT, lease_until BIGINT, ended_at BIGINT,
        ending TEXT, run_id TEXT, verdict TEXT, cost_usd DOUBLE PRECISION NOT NULL DEFAULT 0, error TEXT)`,
      "CREATE INDEX jobs_by_state ON jobs (state, lane)",
      "CREATE INDEX jobs_by_end ON jobs (ended_at)",
      "CREATE TABLE sightings (error TEXT NOT NULL, event TEXT NOT NULL, at BIGINT NOT NULL, PRIMARY KEY (error, event))",
      "CREATE TABLE outbreaks (error TEXT PRIMARY KEY, repository TEXT NOT NULL, began_at BIGINT NOT NULL)",
      "CREATE TABLE cursors (source TEXT PRIMARY KEY, read_from BIGINT NOT NULL)",
    ],
    ["ALTER TABLE jobs ADD COLUMN unpriced_tokens BIGINT NOT NULL DEFAULT 0"],
  ],
});

/** PostgreSQL where `DATABASE_URL` is set, and otherwise SQLite in the state folder. */
export async function openBackend(env: NodeJS.ProcessEnv): Promise<Backend> {
  const url = env.DATABASE_URL;
  if (url && !/^postgres(ql)?:\/\//.test(url)) {
    throw new SetupError(
      "DATABASE_URL is no PostgreSQL address.",
      "Start it with postgres://, or unset it for SQLite.",
    );
  }
  const backend = url
    ? await (await import("./postgres.ts")).openPostgresBackend(url)
    : await openSqliteBackend(new Home(env));
  try {
    await backend.exclusively((sql) => migrate(sql, formatFor(backend)));
    return backend;
  } catch (error) {
    await backend.close();
    throw error;
  }
}

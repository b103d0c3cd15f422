import pg from "pg";
import PgBoss from "pg-boss";
import { oneAtATime } from "../../core/async.ts";
import { messageOf, SetupError } from "../../core/errors.ts";
import type { Database, SqlValue } from "../../store/database.ts";
import { Journal } from "../../store/journal.ts";
import { type Backend, type JobDispatch, LANES, type Sql, within } from "./backend.ts";

/** "darn" in ASCII. */
const LOCK = 0x6461726e;
const PATIENCE_MILLISECONDS = 30_000;
/** DATABASE_URL often names an application's database, which may have tables called `jobs` or `runs`. */
const SCHEMA = "darn";

/** The journal alone, as a run's process needs it. */
export function openPostgresDatabase(url: string): Database {
  const pool = poolFor(url, 1);
  const inTurn = oneAtATime();
  return {
    query: (sql, ...values) => inTurn(() => sqlOf(pool).query(sql, ...values)),
    close: () => inTurn(() => pool.end()),
  };
}

export async function openPostgresBackend(url: string): Promise<Backend> {
  const pool = poolFor(url, 8);
  const journalDatabase = openPostgresDatabase(url);
  const close = async (): Promise<void> => void (await Promise.all([pool.end(), journalDatabase.close()]));

  const transaction: Backend["transaction"] = async (work) => {
    const client = await pool.connect();
    try {
      // A worker that freezes in a transaction must not hold up the others for long.
      const begin = `BEGIN; SET LOCAL idle_in_transaction_session_timeout = ${PATIENCE_MILLISECONDS}`;
      return await within(sqlOf(client), begin, work);
    } finally {
      client.release();
    }
  };
  const exclusively: Backend["exclusively"] = (work) =>
    transaction((sql) => sql.query("SELECT pg_advisory_xact_lock(?)", LOCK).then(() => work(sql)));

  try {
    // PostgreSQL's IF NOT EXISTS fails when two processes make one table at once.
    const [dispatch, journal] = await exclusively(async () => {
      await pool.query(`CREATE SCHEMA IF NOT EXISTS ${SCHEMA}`);
      return [await startPgBoss(pool), await Journal.open(journalDatabase)] as const;
    });
    const serial = "BIGSERIAL PRIMARY KEY";
    return { name: "postgresql", serial, dispatch, journal, ...sqlOf(pool), transaction, exclusively, close };
  } catch (error) {
    await close();
    if (error instanceof SetupError) throw error;
    const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
    throw new SetupError(`darn cannot use PostgreSQL (${cause}).`, "Check DATABASE_URL, or unset it to use SQLite.");
  }
}

/** A ticket is deleted in the transaction that turns it into a lease, so pg-boss has nothing to expire or archive. */
async function startPgBoss(pool: pg.Pool): Promise<JobDispatch> {
  const db = { executeSql: (text: string, values: unknown[]) => pool.query(text, values) };
  const boss = new PgBoss({ db, schema: `${SCHEMA}_boss`, supervise: false, schedule: false });
  await boss.start();
  for (const lane of LANES) await boss.createQueue(`darn-${lane}`);

  const through = (sql: Sql): { db: PgBoss.Db } => ({
    db: { executeSql: async (text, values) => ({ rows: await sql.query(text, ...values) }) },
  });
  return {
    offer: async (sql, lane, id) => {
      const ticket = await boss.send(`darn-${lane}`, { id }, through(sql));
      if (ticket === null) throw new Error(`pg-boss has no queue darn-${lane}.`);
    },
    next: async (sql, lane) => {
      const [ticket] = await boss.fetch<{ id: number }>(`darn-${lane}`, through(sql));
      if (ticket) await boss.deleteJob(`darn-${lane}`, ticket.id, through(sql));
      return ticket?.data.id ?? null;
    },
  };
}

function poolFor(connectionString: string, max: number): pg.Pool {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const timeouts = { connectionTimeoutMillis: PATIENCE_MILLISECONDS, query_timeout: 2 * PATIENCE_MILLISECONDS };
  const session = { application_name: "darn", options: `-c search_path=${SCHEMA}`, keepAlive: true };
  const pool = new pg.Pool({ connectionString, max, types, ...timeouts, ...session, onConnect });
  // A lost connection fails the statement that is using it, and the pool makes another for the next.
  return pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
}

/** An address with `options` of its own replaces those that choose the schema. A queue that is in reach stays in use. */
function onConnect(client: pg.ClientBase): Promise<unknown> {
  return client.query(`SELECT set_config('search_path', '${SCHEMA}', false) WHERE to_regclass('queue_format') IS NULL`);
}

function sqlOf(connection: pg.Pool | pg.PoolClient): Sql {
  return {
    query: async <Row>(sql: string, ...values: SqlValue[]) => {
      let count = 0;
      const numbered = sql.replaceAll("?", () => `$${++count}`);
      // PostgreSQL's text cannot hold a NUL.
      const storable = values.map((value) => (typeof value === "string" ? value.replaceAll("\0", "\uFFFD") : value));
      return (await connection.query(numbered, storable)).rows as Row[];
    },
  };
}

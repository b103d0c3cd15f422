import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { DAY } from "../../src/core/time.ts";
import { readEcsEvent } from "../../src/report/alerts/ecs-event.ts";
import { Home } from "../../src/run/home.ts";
import { pruneRuns } from "../../src/run/prune.ts";
import { resume } from "../../src/run/resume.ts";
import { triage } from "../../src/server/alerts/triage.ts";
import { openBackend } from "../../src/server/backend/index.ts";
import { openPostgresDatabase } from "../../src/server/backend/postgres.ts";
import { parseConfig } from "../../src/server/config.ts";
import { Queue } from "../../src/server/queue/queue.ts";
import { pollEntry, type QueuedTask } from "../../src/server/tasks.ts";
import type { SqlValue } from "../../src/store/database.ts";
import { layJournal } from "../run/stored-journals.ts";
import { PATIENTLY } from "../sandbox/machine.ts";
import { ecsError } from "../server/deliveries.ts";
import { freePort, startPostgres } from "../server/postgres.ts";
import { backendFor, queueSuite } from "../server/queue-suite.ts";
import { FORMATS, STORED, workOff } from "../server/stored-queues.ts";
import { cleanEnvironment } from "../support/environment.ts";
import { modelServer } from "../support/model-server.ts";
import { plainFolder, tempFolder } from "../support/project.ts";
import { SWITCH, submit } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

needs("postgres");

let started: ReturnType<typeof startPostgres> | undefined;
let postgres: Awaited<ReturnType<typeof startPostgres>>;
beforeEach(async () => {
  started ??= startPostgres();
  postgres = await started;
});
afterAll(() => postgres?.stop());

queueSuite(() => ({ DATABASE_URL: postgres.newDatabase() }));

test("several processes can set up an empty database at once", async () => {
  const env = { DATABASE_URL: postgres.newDatabase() };
  const backends = await Promise.all([1, 2, 3, 4].map(() => backendFor(env)));
  for (const backend of backends)
    expect(await backend.query("SELECT version FROM queue_format")).toHaveLength(FORMATS.length);
});

test.each(FORMATS)("goes on with a queue of %s", async (name) => {
  const env = { DATABASE_URL: postgres.newDatabase() };
  postgres.psql(readFileSync(join(STORED, name, "postgresql.sql"), "utf8"), env.DATABASE_URL);
  await workOff(env);
});

test("upgrades a journal of format 1, and resumes its run", async () => {
  const env = { DATABASE_URL: postgres.newDatabase() };
  postgres.psql(readFileSync(join(STORED, "format-1/postgresql.sql"), "utf8"), env.DATABASE_URL);
  const [root, home, server] = [plainFolder(SWITCH.files), tempFolder(), await modelServer([submit()])];
  // Both databases hold the same rows.
  const [from, to] = [await layJournal("format-1", home, root, server.baseUrl), openPostgresDatabase(env.DATABASE_URL)];
  for (const table of ["runs", "documents", "records"]) {
    for (const row of await from.query<Record<string, SqlValue>>(`SELECT * FROM ${table}`))
      await to.query(`INSERT INTO ${table} VALUES (${Object.keys(row).fill("?")})`, ...Object.values(row));
  }
  await Promise.all([from.close(), to.close()]);

  const { journal } = await backendFor(env);
  const runs = await journal.list(9);
  expect(runs.map(({ verdict }) => verdict)).toEqual(["suspect", "not-fixed", "verified"]);
  const host = { env: { ...cleanEnvironment(), DARN_HOME: home }, signal: new AbortController().signal, journal };
  const result = await resume({ id: runs[1]?.id ?? "" }, { ...host, emit() {}, confirm: async () => false });
  expect(result).toMatchObject({ verdict: "verified", usage: { steps: 4 } });
});

test("goes on with a queue that an address's own options have put in another schema", async () => {
  const url = postgres.newDatabase();
  await new Queue(await backendFor({ DATABASE_URL: url }), 1000).add(pollEntry("logs", 0));
  postgres.psql("ALTER SCHEMA darn RENAME TO theirs", url);
  const backend = await backendFor({ DATABASE_URL: `${url}?options=-csearch_path%3Dtheirs` });
  expect(await backend.query("SELECT subject FROM jobs")).toEqual([{ subject: "poll logs" }]);
});

test("prunes its journal", async () => {
  const { journal } = await backendFor({ DATABASE_URL: postgres.newDatabase() });
  await journal.begin({ id: "old", kind: "fix", folder: "/srv/shop", title: "A bug" });
  await journal.append("old", "events", { type: "note", text: "Hm.", at: new Date().toISOString() });
  await journal.abandon("old", "interrupted", null);
  expect(await pruneRuns(journal, new Home({ DARN_HOME: tempFolder() }), Date.now() + DAY)).toEqual(["old"]);
  expect([await journal.list(1), await journal.read("old", "events")]).toEqual([[], []]);
});

test.each(["", "?options=-cwork_mem%3D8MB"])(
  "leaves alone an application's tables of the same names%s",
  async (query) => {
    const env = { DATABASE_URL: postgres.newDatabase() + query };
    postgres.psql("CREATE TABLE jobs AS SELECT 1 AS theirs; CREATE TABLE runs ()", env.DATABASE_URL);
    const backend = await backendFor(env);
    expect([await backend.query("SELECT * FROM jobs"), await backend.journal.list(1)]).toEqual([[], []]);
    expect(await backend.query("SELECT * FROM public.jobs")).toEqual([{ theirs: 1 }]);
  },
);

test("servers that count one error at once make one job of it", async () => {
  const env = { DATABASE_URL: postgres.newDatabase() };
  const config = parseConfig('[[rule]]\nrepository = "gitea:acme/shop"\nat-least = 40');
  const backends = await Promise.all([1, 2, 3].map(() => backendFor(env)));
  const seeAll = (from: number) => {
    const hits = Array.from({ length: 30 }, (_, at) => ({ _id: from + at, _source: ecsError() }));
    const events = hits.flatMap((hit) => readEcsEvent(hit) ?? []);
    return Promise.all(
      backends.map((backend) => triage(events, { config, backend, queue: new Queue<QueuedTask>(backend, 1000) })),
    );
  };
  expect(await seeAll(0)).toEqual(["counted", "counted", "counted"]);
  expect((await seeAll(10)).sort()).toEqual(["duplicate", "duplicate", "stored"]);
});

test("carries on when its connections are cut, even in a transaction", async () => {
  const backend = await backendFor({ DATABASE_URL: postgres.newDatabase() });
  const cut = backend.exclusively(async (sql) => {
    postgres.psql("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE application_name = 'darn'");
    await sql.query("SELECT 1");
  });
  await expect(cut).rejects.toThrow();
  await vi.waitFor(() => backend.exclusively((sql) => sql.query("SELECT 1")), PATIENTLY);
  expect(await vi.waitFor(() => backend.journal.list(1), PATIENTLY)).toEqual([]);
});

test("says what to check when there is no server, without the password", async () => {
  const opening = openBackend({ DATABASE_URL: `postgres://darn:password-marker@127.0.0.1:${await freePort()}/darn` });
  await expect(opening).rejects.toThrow(
    /^darn cannot use PostgreSQL \(connect ECONNREFUSED [\d.:]+\)\. Check DATABASE_URL/,
  );
});

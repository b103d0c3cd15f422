// Sends signed webhooks to `darn serve` on a real PostgreSQL, while its workers are killed at random.
import { type ChildProcess, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "esbuild";
import { openBackend } from "../../src/server/backend/index.ts";
import { giteaMention, SECRET } from "../../test/server/deliveries.ts";
import { freePort, startPostgres } from "../../test/server/postgres.ts";
import { tally } from "./tally.ts";

const [DELIVERIES, EVENTS, PER_SECOND, WORKERS] = [1000, 667, 25, 4];
const [ISSUES, REPOSITORIES] = [200, 10];
const PROGRAMS = ".cache/programs/queue";

const entryPoints = ["bench/queue/worker.ts", "bench/queue/run.ts"];
await build({ entryPoints, outdir: PROGRAMS, bundle: true, packages: "external", format: "esm", platform: "node" });
const postgres = await startPostgres();
const home = mkdtempSync(join(tmpdir(), "darn-bench-"));
const diary = join(home, "diary");
const env = { DATABASE_URL: postgres.newDatabase(), DARN_HOME: home, DARN_WEBHOOK_SECRET: SECRET };
const backend = await openBackend(env);
const port = await freePort();

let recordedDone = 0;
const start = (...args: string[]): ChildProcess =>
  spawn(process.execPath, args, { env, stdio: ["ignore", "ignore", "pipe"] });
function startWorker(): ChildProcess {
  const worker = start(`${PROGRAMS}/worker.js`, `${PROGRAMS}/run.js`, diary);
  worker.stderr?.on("data", (text) => {
    recordedDone += String(text).split('"run done"').length - 1;
  });
  return worker;
}
const server = start("bin/darn.js", "serve", "--port", String(port), "--concurrency", "0");
server.stderr?.resume();
const workers = Array.from({ length: WORKERS }, startWorker);

async function deliver(event: number): Promise<{ status: number; milliseconds: number }> {
  const issue = (event % ISSUES) + 1;
  const request = giteaMention({ slug: `acme/shop-${issue % REPOSITORIES}`, issue, comment: event + 1 });
  const began = performance.now();
  const response = await fetch(`http://127.0.0.1:${port}/hooks/gitea`, request);
  await response.arrayBuffer();
  return { status: response.status, milliseconds: performance.now() - began };
}

async function count(where: string): Promise<number> {
  const [row] = await backend.query<{ jobs: number }>(`SELECT COUNT(*) AS jobs FROM jobs WHERE ${where}`);
  return row?.jobs ?? 0;
}

try {
  while (!(await fetch(`http://127.0.0.1:${port}/healthz`).catch(() => null))?.ok) await sleep(200);
  const events = Array.from({ length: EVENTS }, (_, event) => event);
  while (events.length < DELIVERIES) events.splice(randomInt(events.length), 0, randomInt(EVENTS));
  const loadBefore = loadavg()[0]?.toFixed(1);

  // Each of the first four workers is killed once, at any moment of the sending, and replaced.
  const killings = workers.map(async (worker, index) => {
    await sleep(randomInt(2000, (DELIVERIES / PER_SECOND) * 1000));
    worker.kill("SIGKILL");
    workers[index] = startWorker();
  });
  // Deliveries keep to the clock, so that a slow answer does not hold back those that would have met it.
  const answers = await Promise.all(
    events.map((event, index) => sleep((index * 1000) / PER_SECOND).then(() => deliver(event))),
  );
  await Promise.all(killings);
  while ((await count("ended_at IS NULL")) > 0) await sleep(500);
  await sleep(500);

  const marks = readFileSync(diary, "utf8").trim().split("\n");
  const { finished, overlapping, cutShort, repeated } = tally(marks.map((line) => JSON.parse(line)));
  const times = answers.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b);
  const percentile = (share: number): number => Math.round(times[Math.ceil(share * times.length) - 1] ?? Number.NaN);
  const answered = (wanted: number): number => answers.filter(({ status }) => status === wanted).length;
  const lost = EVENTS - Math.min(finished, await count("state = 'done'"));
  const doubled = (await count("1 = 1")) - EVENTS + Math.max(0, recordedDone - EVENTS) + overlapping;
  console.table({
    "deliveries stored": answered(202),
    "deliveries known as repeats": answered(200),
    "deliveries refused": DELIVERIES - answered(202) - answered(200),
    "jobs lost": lost,
    "jobs doubled": doubled,
    "jobs taken over from a killed worker": await count("tries > 1"),
    "tries cut short": cutShort,
    "tries repeated after their work had ended": repeated,
    "acknowledgement p50, ms": percentile(0.5),
    "acknowledgement p99, ms": percentile(0.99),
    "acknowledgement slowest, ms": percentile(1),
  });
  console.log(`${availableParallelism()} cores, load ${loadBefore} before and ${loadavg()[0]?.toFixed(1)} after.`);
  if (lost !== 0 || doubled !== 0 || percentile(0.99) > 100) process.exitCode = 1;
} finally {
  for (const child of [server, ...workers]) child.kill("SIGKILL");
  await backend.close();
  await postgres.stop();
  rmSync(home, { recursive: true });
}

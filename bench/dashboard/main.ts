// How quick the pages of `darn ui` are on a large journal: npm run bench:dashboard -- [RUNS] [STEPS]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withJournal } from "../../src/run/journal.ts";
import { addLongRun, addRuns } from "./history.ts";

const SAMPLES = 21;
const TOKEN = "the-benchmark-token";
const [runs = 10_000, steps = 1000] = process.argv.slice(2).map(Number);

async function measure(url: URL, etag = ""): Promise<{ figures: Record<string, number>; etag: string }> {
  const times: number[] = [];
  let last = { status: 0, bytes: 0, etag: "" };
  for (let sample = 0; sample < SAMPLES; sample++) {
    const start = performance.now();
    const response = await fetch(url, { headers: { authorization: `Bearer ${TOKEN}`, "if-none-match": etag } });
    const { byteLength } = await response.arrayBuffer();
    times.push(performance.now() - start);
    last = { status: response.status, bytes: byteLength, etag: response.headers.get("etag") ?? "" };
  }
  const at = (index: number): number => Math.round(times.sort((a, b) => a - b).at(index) ?? 0);
  const figures = {
    status: last.status,
    "median ms": at(SAMPLES >> 1),
    "slowest ms": at(-1),
    kB: Math.round(last.bytes / 1000),
  };
  return { figures, etag: last.etag };
}

const env = { DARN_HOME: mkdtempSync(join(tmpdir(), "darn-bench-")), DARN_UI_TOKEN: TOKEN };
await withJournal({ env }, async (journal) => {
  await addRuns(journal, runs);
  await addLongRun(journal, "long", steps);
  await journal.abandon("long", "interrupted", null);
});
const server = spawn(process.execPath, ["bin/darn.js", "ui", "--port", "0", "--json"], {
  env,
  stdio: ["ignore", "pipe", "inherit"],
});
try {
  const { url } = JSON.parse(String(await once(server.stdout, "data"))) as { url: string };
  const lastPage = `/?page=${Math.ceil(runs / 50)}`;
  const table: Record<string, Record<string, number>> = {};
  for (const path of ["/", lastPage, "/?q=invoice+project-3&outcome=verified", "/charts", "/runs/long?steps=all"]) {
    table[path] = (await measure(new URL(path, url))).figures;
  }
  const { figures, etag } = await measure(new URL("/runs/long", url));
  table["/runs/long"] = figures;
  table["/runs/long, unchanged"] = (await measure(new URL("/runs/long", url), etag)).figures;
  console.log(`${runs} runs, and one of ${steps} steps`);
  console.table(table);
} finally {
  server.kill();
  await once(server, "close");
  rmSync(env.DARN_HOME, { recursive: true });
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { Queue } from "../../src/server/queue/queue.ts";
import { type WorkerOptions, work } from "../../src/server/worker/worker.ts";
import { PATIENTLY } from "../sandbox/machine.ts";
import { tempFolder } from "../support/project.ts";
import { backendFor, limits } from "./queue-suite.ts";
import type { Act } from "./stand-in-run.ts";

const PROGRAM = resolve(".cache/programs/stand-in-run.mjs");
const HOUR = 3_600_000;

beforeAll(async () => {
  await build({
    entryPoints: ["test/server/stand-in-run.ts"],
    outfile: PROGRAM,
    bundle: true,
    format: "esm",
    platform: "node",
  });
});

function newDiary() {
  const diary = join(tempFolder(), "diary");
  writeFileSync(diary, "");
  const reads = (text: string) => vi.waitFor(() => expect(readFileSync(diary, "utf8")).toBe(text), PATIENTLY);
  return { diary, reads, go: () => writeFileSync(`${diary}.go`, "") };
}

async function workerWith(act: Act["act"], options: Partial<WorkerOptions<Act>> = {}) {
  const { diary, ...written } = newDiary();
  const backend = await backendFor({ DARN_HOME: tempFolder() });
  // The clock jumps after a failed try, so that no retry has to be waited for.
  let ahead = 0;
  const skip = () => {
    ahead += 300_000;
  };
  const queue = new Queue<Act>(backend, HOUR, () => Date.now() + ahead);
  await queue.add({ key: "job", subject: "issue", repository: "one", lane: "runs", task: { act, diary } });
  const told: string[] = [];
  const stopping = new AbortController();
  const working = work<Act>(
    {
      ...{ queue, limits: limits(), concurrency: 1, graceMilliseconds: 0, deadlineMilliseconds: HOUR },
      program: { args: [PROGRAM], env: {} },
      log: (_, message) => message === "try failed" && skip(),
      errand: async () => {},
      abandon: async (_, reason) => void told.push(reason),
      mask: (text) => text.replace("hunter2", "***"),
      ...options,
    },
    stopping.signal,
  );
  const stop = () => {
    stopping.abort();
    return working;
  };
  onTestFinished(stop);
  const jobIs = (expected: object) =>
    vi.waitFor(async () => expect(await backend.query("SELECT * FROM jobs")).toMatchObject([expected]), PATIENTLY);
  return { ...written, backend, queue, told, stop, jobIs };
}

test("records what a run costs while it works, and what came of it", { tags: "slow" }, async () => {
  const { go, jobIs, told } = await workerWith("wait");
  await jobIs({ state: "running", cost_usd: 0.5 });
  go();
  await jobIs({ state: "done", run_id: "run-1", verdict: "verified", cost_usd: 0.75, tries: 1 });
  expect(told).toEqual([]);
});

test.for([
  ["throw", "No luck with ***, last try: true"],
  ["crash", "The run's process ended with SIGKILL."],
] as const)("outlives a run that does a %s, and tells why after the third try", async ([act, reason]) => {
  const { jobIs, told, reads } = await workerWith(act);
  await jobIs({ state: "abandoned" });
  await reads("began\n".repeat(3));
  expect(told).toEqual([reason]);
});

test("logs what a run says, and that a job waits for money", async () => {
  const log = vi.fn();
  const { queue, reads } = await workerWith("wait", { log, limits: limits({ dailyUsd: 1 }, {}, 1) });
  await reads("began\n");
  await queue.add({ key: "dear", subject: "other", repository: "two", lane: "runs", task: { act: "wait", diary: "" } });
  await vi.waitFor(() => {
    expect(log).toHaveBeenCalledWith("warn", "run says", expect.objectContaining({ subject: "issue", text: "Hm." }));
    expect(log).toHaveBeenCalledWith("warn", "jobs wait for the daily cost", { repository: "two" });
  }, PATIENTLY);
});

test("halts a run that is stopped from elsewhere", { tags: "slow" }, async () => {
  const { queue, jobIs, told, reads } = await workerWith("wait");
  await reads("began\n");
  await queue.stop("issue", 2, "Stop.");
  await jobIs({ state: "abandoned", cost_usd: 0.5, unpriced_tokens: 100 });
  await reads("began\nhalted\n");
  expect(told).toEqual(["Stop."]);
});

test("halts a run at its deadline, and does not try it again", async () => {
  const { jobIs, told } = await workerWith("wait", { deadlineMilliseconds: 300 });
  await jobIs({ state: "abandoned" });
  expect(told).toEqual(["It was still running at its deadline of 0.3 s."]);
});

test("ends a job even if its end cannot be told", async () => {
  const { jobIs } = await workerWith("wait", {
    deadlineMilliseconds: 1,
    abandon: () => Promise.reject(new Error("404")),
  });
  await jobIs({ state: "abandoned", error: "404" });
});

test("halts a run whose lease has gone to another worker", { tags: "slow" }, async () => {
  const { backend, reads, stop, jobIs } = await workerWith("wait");
  await reads("began\n");
  await backend.query("UPDATE jobs SET lease = 'theirs'");
  await reads("began\nhalted\n");
  await stop();
  await jobIs({ state: "running", lease: "theirs" });
});

test("on shutdown, lets a run end within the grace period", async () => {
  const { reads, stop, go, jobIs } = await workerWith("wait", { graceMilliseconds: HOUR });
  await reads("began\n");
  const stopped = stop();
  go();
  await stopped;
  await jobIs({ state: "done" });
});

test("on shutdown, hands back a run that outlasts the grace period", async () => {
  const { reads, stop, jobIs } = await workerWith("wait");
  await reads("began\n");
  await stop();
  await reads("began\nhalted\n");
  await jobIs({ state: "waiting", tries: 0, ending: null });
});

test.for(["dies", "falls silent"])("a run halts by itself when its worker %s", async (fate) => {
  const { diary, reads } = newDiary();
  const run = spawn(process.execPath, [PROGRAM], { stdio: ["ignore", "ignore", "ignore", "ipc"] });
  const exited = once(run, "exit");
  run.send({ type: "order", order: { task: { act: "wait", diary }, isLastTry: false } });
  await reads("began\n");
  if (fate === "dies") run.disconnect();
  else run.send({ type: "leased", until: Date.now() + 50 });
  await exited;
  await reads("began\nhalted\n");
});

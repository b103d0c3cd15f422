// What darn costs beside a bare Node loop that makes the same requests and runs the same commands: npm run bench [-- ROUNDS]
import { mkdtempSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { getEncoding } from "js-tiktoken";
import type { Step } from "../../test/support/model-server/script.ts";
import { type Contender, type Figure, type Measurement, measure, median } from "./measure.ts";
import { CHECK, makeProject } from "./project.ts";

const ROUNDS = Number(process.argv[2] ?? 9);
const STEPS = 30;

const giveUp = { tool: "give_up", args: { reason: "The benchmark is over." } };
const shell = (command: string): { tool: string; args: object } => ({ tool: "run_command", args: { command } });
const ordinary: Step[] = [...Array.from({ length: STEPS }, (_, step) => shell(`echo step ${step}`)), giveUp];
const flood: Step[] = [shell("yes 'a line of a very long log' | head -c 50000000"), shell("true"), giveUp];

const scratch = mkdtempSync(join(tmpdir(), "darn-bench-"));
const cwd = makeProject(scratch);

const env = { PATH: process.env.PATH, HOME: process.env.HOME, DARN_HOME: join(scratch, "state") };
const bare: Contender = {
  cwd,
  env,
  command: (url) => [process.execPath, resolve("bench/overhead/bare-loop.js"), url, CHECK],
};
const darn: Contender = {
  cwd,
  env,
  command: (url) => [
    process.execPath,
    resolve("bin/darn.js"),
    "fix",
    "--no-review",
    "--model",
    "compatible/scripted",
    "--base-url",
    url,
    "--",
    CHECK,
  ],
};

try {
  const runs: Record<"bare" | "darn", Measurement[]> = { bare: [], darn: [] };
  // The two take turns, so that a busy machine slows both alike.
  for (let round = 0; round < ROUNDS; round++) {
    runs.bare.push(await measure(bare, ordinary));
    runs.darn.push(await measure(darn, ordinary));
  }
  const flooded = { bare: await measure(bare, flood), darn: await measure(darn, flood) };
  const { system, body } = runs.darn[0]?.requests[0] ?? {};
  const tokens = getEncoding("o200k_base").encode(system + JSON.stringify(body?.tools)).length;

  const timed = (field: Figure, target = ""): object => {
    const [theirs, ours] = [median(runs.bare, field), median(runs.darn, field)];
    return {
      bare: `${theirs.toFixed(1)} ms`,
      darn: `${ours.toFixed(1)} ms`,
      ratio: `${(ours / theirs).toFixed(2)}×`,
      target,
    };
  };
  const memory = (theirs: number, ours: number): object => ({
    bare: `${theirs.toFixed(0)} MiB`,
    darn: `${ours.toFixed(0)} MiB`,
    target: "≤ 125 MiB",
  });
  console.log(
    `Medians of ${ROUNDS} runs of ${STEPS} steps, at load ${loadavg()[0]}; darn is sandboxed, the bare loop is not.`,
  );
  console.table({
    "time to the first request": timed("firstRequestMs", "≤ 5×"),
    "time per step": timed("stepMs", "≤ 4×"),
    "peak memory": memory(median(runs.bare, "peakMiB"), median(runs.darn, "peakMiB")),
    "peak memory, 50 MB of output": memory(flooded.bare.peakMiB, flooded.darn.peakMiB),
    "prompt and tools": { darn: `${tokens} tokens`, target: "≤ 2,000" },
  });
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import type { ModelRequest, Step } from "../../test/support/model-server/script.ts";
import { startModelServer } from "../../test/support/model-server/server.ts";
import { familyOf, highWaterMiB } from "./processes.ts";

export type Figure = "firstRequestMs" | "stepMs" | "peakMiB";
export type Measurement = Record<Figure, number> & { requests: ModelRequest[] };

export type Contender = {
  command(baseUrl: string): string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
};

const MEMORY_POLL_MS = 20;
const MAX_RUN_MS = 600_000;

/** Runs one agent against a scripted model, and times it from the model's side. */
export async function measure({ command, cwd, env }: Contender, script: Step[]): Promise<Measurement> {
  let peakMiB = 0;
  // During a request no command is running, so every process that is left is the agent's own.
  const observed =
    (step: Step): Step =>
    (request) => {
      const total = familyOf(child.pid).reduce((sum, pid) => sum + highWaterMiB(pid), 0);
      peakMiB = Math.max(peakMiB, total);
      return typeof step === "function" ? step(request) : step;
    };
  const server = await startModelServer(
    script.map((step, index) => (index === 0 || index === script.length - 1 ? observed(step) : step)),
    {},
  );
  const [program = "", ...args] = command(server.baseUrl);
  const startedAt = performance.now();
  const child = spawn(program, args, {
    cwd,
    env,
    stdio: ["ignore", "ignore", process.env.SHOW_ERRORS ? "inherit" : "ignore"],
    timeout: MAX_RUN_MS,
  });
  const poll = setInterval(() => {
    peakMiB = Math.max(peakMiB, highWaterMiB(child.pid));
  }, MEMORY_POLL_MS);
  await once(child, "close");
  clearInterval(poll);
  server.close();

  const { requests } = server;
  const [first, last] = [requests[0], requests.at(-1)];
  if (!first || !last || first === last)
    throw new Error(
      `${program} ${args[0]} made ${requests.length} requests, which is too few. ${server.violations.join(" ")}`,
    );
  return {
    firstRequestMs: first.at - startedAt,
    stepMs: (last.at - first.at) / (requests.length - 1),
    peakMiB,
    requests,
  };
}

export function median(runs: readonly Measurement[], field: Figure): number {
  return runs.map((run) => run[field]).sort((a, b) => a - b)[Math.floor(runs.length / 2)] ?? Number.NaN;
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import type { Result } from "../../src/core/result.ts";
import { cleanEnvironment } from "./environment.ts";
import { modelServer, type Script } from "./model-server.ts";
import { tempFolder } from "./project.ts";

export const DARN = resolve("bin/darn.js");

type Options = {
  env?: Record<string, string>;
  input?: string;
  /** What starts darn, in place of this Node and this checkout. */
  launcher?: readonly string[];
};

/** The built command line, in a folder and with a state folder of its own. */
export function darnIn(cwd: string, home = tempFolder()) {
  function start(args: readonly string[], { env, input, launcher = [process.execPath, DARN] }: Options = {}) {
    const [program = "", ...first] = launcher;
    const child = spawn(program, [...first, ...args], {
      cwd,
      env: { ...cleanEnvironment(), DARN_HOME: home, ...env },
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    child.stdin.on("error", () => {}).end(input);
    const printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (chunk) => {
        printed[name] += chunk;
      });
    }
    const ended = once(child, "close").then(([status]) => ({ status: status as number | null, ...printed }));
    return { child, ended };
  }

  const run = (args: readonly string[], options?: Options) => start(args, options).ended;

  async function json<Value = Result>([command = "", ...args]: readonly string[], options?: Options) {
    const outcome = await run([command, "--json", ...args], options);
    return { ...outcome, result: JSON.parse(outcome.stdout) as Value };
  }

  /** `darn fix`, with a model that follows `script`. */
  async function fixWith(
    script: Script,
    args: readonly string[],
    options: Options & { model?: string; reviewer?: Script } = {},
  ) {
    const server = await modelServer(script, { reviewer: options.reviewer });
    const model = ["--model", options.model ?? "compatible/scripted", "--base-url", server.baseUrl];
    const env = { ANTHROPIC_API_KEY: "scripted-key", ...options.env };
    return { ...(await json(["fix", ...model, ...args], { ...options, env })), server };
  }

  /** Every file of the state folder, a byte to a character. */
  const state = () =>
    readdirSync(home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"));

  return { home, start, run, json, fixWith, state };
}

// How a real model does at small bugs: npm run bench:local-model -- --base-url URL CASES [--count N] [-- FLAGS OF darn fix]
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Result } from "../../src/core/result.ts";
import { cleanEnvironment } from "../../test/support/environment.ts";

/** `command` fails in `files`. `judge`, if there is one, passes once the bug is fixed and `hidden` is laid over them. */
type Case = { command: string[]; judge: string[] | null };
type Row = { name: string; verdict: string; by: string | null; isRight: boolean; steps: number; seconds: number };

const JUDGE_MS = 60_000;
/** On a processor, a model may take this long to read a prompt. */
const PROMPT_SECONDS = 900;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    "base-url": { type: "string" },
    model: { type: "string", default: "compatible/local" },
    count: { type: "string", default: "10" },
    state: { type: "string" },
  },
});
const [cases = "", ...flags] = positionals;
const baseUrl = values["base-url"];
if (!baseUrl || !existsSync(cases)) {
  console.error("Give --base-url and a folder of cases, each with a case.json, files/ and perhaps hidden/.");
  process.exit(2);
}
const model = ["--model", values.model, "--base-url", baseUrl];

function attempt(name: string, scratch: string): Row {
  const { command, judge }: Case = JSON.parse(readFileSync(join(cases, name, "case.json"), "utf8"));
  const cwd = join(scratch, "project");
  cpSync(join(cases, name, "files"), cwd, { recursive: true });
  const home = resolve(values.state ?? join(scratch, "state"));
  const env = { ...cleanEnvironment(), DARN_HOME: home, DARN_SILENCE_SECONDS: String(PROMPT_SECONDS) };
  const darn = [resolve("bin/darn.js"), "fix", "--json", ...model, ...flags, "--", ...command];
  const { stdout } = spawnSync(process.execPath, darn, { cwd, env, encoding: "utf8", maxBuffer: 2 ** 28 });
  const result: Result | { error: string } = JSON.parse(stdout);
  if ("error" in result) throw new Error(result.error);

  const { verdict, by, patchFile, usage, seconds } = result;
  if (patchFile) execFileSync("git", ["apply", patchFile], { cwd });
  const hidden = join(cases, name, "hidden");
  if (existsSync(hidden)) cpSync(hidden, cwd, { recursive: true });
  const [program = "", ...args] = judge ?? command;
  // Only a verified patch is run here, outside the sandbox, as a user would run it.
  const isRight = verdict === "verified" && spawnSync(program, args, { cwd, env, timeout: JUDGE_MS }).status === 0;
  return { name, verdict, by, isRight, steps: usage.steps, seconds };
}

const names = readdirSync(cases).filter((name) => existsSync(join(cases, name, "case.json")));
const rows = names
  .sort()
  .slice(0, Number(values.count))
  .map((name) => {
    const scratch = mkdtempSync(join(tmpdir(), "darn-bench-"));
    try {
      const row = attempt(name, scratch);
      console.error(JSON.stringify(row));
      return row;
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  });

const count = (holds: (row: Row) => boolean): number => rows.filter(holds).length;
console.table({
  cases: rows.length,
  "fixed by the model": count(({ isRight, by }) => isRight && by === "model"),
  "fixed by the search, before the model was asked": count(({ isRight, by }) => isRight && by !== "model"),
  "verified, but failed by the hidden tests": count(({ isRight, verdict }) => verdict === "verified" && !isRight),
  requests: rows.reduce((sum, { steps }) => sum + steps, 0),
});

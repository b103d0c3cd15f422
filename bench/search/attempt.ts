import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "../../src/core/command.ts";
import type { Result as DarnResult } from "../../src/core/result.ts";
import { cleanEnvironment } from "../../test/support/environment.ts";
import type { Case } from "./cases.ts";

/** A wrong repair may loop or grow without end on the hidden tests. */
const LIMITED = ["prlimit", "--cpu=30", `--data=${2 ** 31}`];
/** The verdicts whose patch passes the check. */
const OFFERING = ["verified", "unproven", "suspect"];

export type Result = Pick<Case, "name" | "half" | "error"> & {
  verdict: string;
  reason: string;
  /** The edit, verified or only offered. Null where no edit passed the check. */
  summary: string | null;
  /** Null where there is no such edit, or there are no hidden tests. */
  isAccepted: boolean | null;
  /** The whole command, from its start to its verdict. */
  seconds: number;
};

export async function attempt(bug: Case, searchSeconds: number): Promise<Result> {
  const scratch = mkdtempSync(join(tmpdir(), "darn-bench-"));
  const project = join(scratch, "project");
  const run = ([program = "", ...args]: Command): Promise<{ ok: boolean; output: string }> =>
    new Promise((resolve) => {
      const env = { ...cleanEnvironment(), DARN_HOME: join(scratch, "home") };
      execFile(program, args, { cwd: project, env, maxBuffer: 2 ** 28 }, (error, output) =>
        resolve({ ok: !error, output }),
      );
    });
  try {
    bug.lay(project);
    const darn = [process.execPath, join(process.cwd(), "bin/darn.js")];
    const startedAt = performance.now();
    const { output } = await run([
      ...darn,
      "fix",
      "--model",
      "none",
      "--json",
      "--search-time",
      `${searchSeconds}`,
      "--",
      ...bug.command,
    ]);
    const seconds = Math.round(performance.now() - startedAt) / 1000;
    const known = { name: bug.name, half: bug.half, error: bug.error, seconds };
    if (output === "") return { ...known, verdict: "no result", reason: "", summary: null, isAccepted: null };
    const result: DarnResult = JSON.parse(output);
    const { verdict, summary, patchFile } = result;
    const reason = result.checks.find(({ name }) => name === "not-by-chance")?.detail ?? result.reason;
    if (!patchFile || !OFFERING.includes(verdict))
      return { ...known, verdict, reason, summary: null, isAccepted: null };
    if (!bug.judge) return { ...known, verdict, reason, summary, isAccepted: null };
    execFileSync("git", ["apply", "--whitespace=nowarn", patchFile], { cwd: project });
    bug.addHiddenTests(project);
    return { ...known, verdict, reason, summary, isAccepted: (await run([...LIMITED, ...bug.judge])).ok };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

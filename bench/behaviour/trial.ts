import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { EXIT_STATUS, type Result } from "../../src/core/result.ts";
import type { CounterExample } from "../../src/core/review.ts";
import { removeTree } from "../../src/workspace/files.ts";
import { cleanEnvironment } from "../../test/support/environment.ts";
import { copyProject, type LabelledPatch, type PatchCase } from "./cases.ts";
import type { TrialRecord } from "./records.ts";

export type TrialOptions = {
  /** Where projects that a script lays out are kept. */
  projects: string;
  model: string | undefined;
  baseUrl: string | undefined;
  /** Whether to verify once more without the behaviour check. */
  compares: boolean;
};

/** Verifies one patch in a folder of its own, where no name tells the bug, the patch or its label. */
export function tryPatch(bug: PatchCase, patch: LabelledPatch, options: TrialOptions): TrialRecord {
  const { model, baseUrl } = options;
  const home = mkdtempSync(join(tmpdir(), "darn-trial-"));
  try {
    copyProject(bug, options.projects, join(home, "project"));
    const inputs = copyInputs(home, bug, patch);
    const review = model ? ["--review", "--model", model, ...(baseUrl ? ["--base-url", baseUrl] : [])] : [];
    const result = verify(home, [...review, ...inputs]);
    const { verdict, reason, seconds, usage, checks, behaviour, counterExample } = result;
    const plain = options.compares ? verify(home, ["--skip-behaviour", ...inputs]) : undefined;
    return {
      bug: bug.name,
      patch: patch.name,
      label: patch.label,
      model,
      verdict,
      reason,
      seconds,
      requests: usage.steps,
      checks,
      behaviour,
      withoutBehaviour: plain && { verdict: plain.verdict, seconds: plain.seconds },
      counterExample,
      upstreamPasses: counterExample && bug.upstream ? passesWith(home, bug.upstream, counterExample) : undefined,
    };
  } finally {
    removeTree(home);
  }
}

/** Returns the arguments of `darn verify` that name them. */
function copyInputs(home: string, { command, suite, report }: PatchCase, patch: LabelledPatch): string[] {
  const given = (flag: string, file: string, name: string) => {
    copyFileSync(file, join(home, name));
    return [flag, join(home, name)];
  };
  return [
    ...given("--patch", patch.file, "change.diff"),
    ...(report ? given("--issue", report, "report.md") : []),
    ...(suite ? ["--suite", suite] : []),
    "--",
    command,
  ];
}

function verify(home: string, args: string[]): Result {
  const { stdout, stderr } = darn(home, ["verify", "--json", ...args]);
  const result = stdout ? JSON.parse(stdout) : { error: stderr };
  if (result.error) throw new Error(`darn verify gave no verdict: ${result.error}`);
  return result;
}

/** A model wrote the test, so darn runs it in its sandbox: `locate` reproduces nothing where a command passes. */
function passesWith(home: string, fix: string, { test, command }: CounterExample): boolean {
  const git = { cwd: join(home, "project"), env: cleanEnvironment() };
  execFileSync("git", ["apply", fix], git);
  if (test) execFileSync("git", ["apply"], { ...git, input: test });
  return darn(home, ["locate", "--", command]).status === EXIT_STATUS["not-reproduced"];
}

/** Each run has new state, so that none is quicker for what another left. */
function darn(home: string, args: string[]) {
  return spawnSync(process.execPath, [resolve("bin/darn.js"), ...args], {
    cwd: join(home, "project"),
    env: { ...cleanEnvironment(), DARN_HOME: mkdtempSync(join(home, "state-")) },
    encoding: "utf8",
    maxBuffer: Infinity,
  });
}

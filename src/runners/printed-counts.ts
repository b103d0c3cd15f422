import type { Command } from "../core/command.ts";
import type { TestRun } from "../core/test-run.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { callsOf } from "./calls.ts";
import { RUNNERS } from "./tools/index.ts";
import type { PrintedCounts } from "./tools/runner.ts";
import { WorkingFolder } from "./working-folder.ts";

/** The wording that most runners share. */
const COMMON: PrintedCounts = {
  passed: /\b(\d+) (?:passed|passing)\b/gm,
  failed: /\b(\d+) (?:failed|failing)\b/gm,
  skipped: /\b(\d+) (?:skipped|pending|todo|xfailed)\b/gm,
};
const WORDINGS = [COMMON, ...RUNNERS.flatMap(({ counts }) => counts ?? [])];

function countsIn(output: string, kind: keyof PrintedCounts): number[] {
  const matches = WORDINGS.flatMap(({ [kind]: pattern }) => (pattern ? [...output.matchAll(pattern)] : []));
  return matches.map(([, count = 1]) => Number(count));
}

function totalIn(output: string, kind: keyof PrintedCounts): number {
  return countsIn(output, kind).reduce((sum, count) => sum + count, 0);
}

/** The name of a known runner that `command` starts, where tests were printed and none was reported to darn. */
export async function silentRunner(workspace: Workspace, command: Command, run: TestRun): Promise<string | null> {
  const { output } = run.execution;
  // `node a.test.js` prints no count where the file only asserts.
  if (run.tests.length > 0 || totalIn(output, "passed") + totalIn(output, "failed") === 0) return null;
  const runner = (await callsOf(command, new WorkingFolder(workspace)))[0]?.runner;
  const hadNoTests = run.runner === runner?.name && runner.countsOnlyFiles?.(output);
  return runner && !hadNoTests ? runner.name : null;
}

/**
 * For a runner that has no probe in it: whether it came to its end both times, and skipped no more with the patch.
 * A patch has no say in what the original code printed, so it cannot bring this case about.
 */
export function printedFullCounts(before: TestRun, after: TestRun): boolean {
  const [old, now] = [before.execution.output, after.execution.output];
  const hadFailures = countsIn(old, "failed").length > 0 || /\b\d+ errors? in\b/.test(old);
  const hasPasses = totalIn(now, "passed") > 0 || /^ok\s/m.test(now);
  return hadFailures && hasPasses && totalIn(now, "skipped") <= totalIn(old, "skipped");
}

import type { Command } from "../../core/command.ts";
import { testsWith } from "../../core/test-run.ts";
import { runnerNamed } from "../../runners/facts.ts";
import { commandsForOtherFiles, declaredSuites } from "../../runners/index.ts";
import type { Original } from "../original.ts";
import type { CheckOutcome } from "../outcome.ts";
import { brokenTests } from "./compare.ts";
import { testGroupOf } from "./packages.ts";
import { type Pair, SuiteRuns } from "./runs.ts";
import { otherTestFiles } from "./test-files.ts";

/** Commands for the test files that the patch may affect, which no run has shown though it showed their neighbours. */
export async function leftOutTests({ submission, filesSeen }: SuiteRuns, { command, after }: Pair): Promise<Command[]> {
  const { workspace } = submission.original;
  const groupOf = (path: string): string => testGroupOf(workspace.snapshot, path);
  const groups = new Set(after.tests.flatMap(({ file }) => (file ? groupOf(file) : [])));
  const files = (await otherTestFiles(submission.original)).filter(
    (file) => !filesSeen.has(file) && groups.has(groupOf(file)),
  );
  if (files.length === 0) return [];
  const mayAffect = await submission.reach();
  const affected = files.filter((file) => mayAffect(file, null));
  return commandsForOtherFiles(workspace, command, after, affected);
}

/** Whether darn chose the suite's files, so that a file is left out by no one's decision. */
export function isGuessed({ workspace }: Original, { after }: Pair): boolean {
  return runnerNamed(after.runner)?.config === null && declaredSuites(workspace).length === 0;
}

/** Tests that the project keeps out of its suite may be unable to run here. They count where they pass without the patch. */
export async function brokenOutsideSuite(
  { submission }: SuiteRuns,
  main: Pair,
  command: Command,
): Promise<CheckOutcome | null> {
  const runs = new SuiteRuns(submission);
  const { judged: patch } = submission;
  const before = await runs.again([], command, main.after);
  if (testsWith("passed", before).length === 0) return null;
  return brokenTests(runs, { command, patch, before, after: await runs.again(patch, command, before) }, "passed");
}

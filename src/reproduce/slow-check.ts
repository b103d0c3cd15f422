import { basename } from "node:path";
import { wordsOf } from "../commands/words.ts";
import type { Command } from "../core/command.ts";
import { type TestRun, testsWith } from "../core/test-run.ts";
import { isTestFile } from "../languages/test-files.ts";
import type { Workspace } from "../workspace/workspace.ts";

const WAITS = /sleep|setTimeout|\bwait|\bslow/i;

/**
 * Whether a run that was stopped in a test deserves a longer one before the test is called hung: the command is a
 * suite, where a slow test is common, or the test's file speaks of waiting.
 */
export function mayOnlyBeSlow({ snapshot }: Pick<Workspace, "snapshot">, command: Command, run: TestRun): boolean {
  if (run.execution.ending.kind !== "timed-out" || run.tests.length === 0) return false;
  const holdsTests = (path: string): boolean => isTestFile(basename(path));
  const named = wordsOf(command).flatMap((word) => snapshot.resolve(word.split("::")[0] ?? "") ?? []);
  const files = named.some(holdsTests) ? named : [...snapshot.files];
  if (files.filter(holdsTests).length > 1) return true;
  return testsWith("failed", run).some(({ file }) => file !== null && WAITS.test(snapshot.text(file) ?? ""));
}

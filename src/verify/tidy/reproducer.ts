import { dirname } from "node:path";
import { type FileChange, overlayPatch, type Patch, textOf } from "../../core/patch.ts";
import type { TestRun } from "../../core/test-run.ts";
import { isTestFile } from "../../languages/test-files.ts";
import type { Snapshot } from "../../workspace/snapshot.ts";
import { refersTo } from "./scratch-files.ts";

/** The repair, with the frozen `files` that `run` ran, if they are a test. A throwaway script is left out. */
export function withRegressionTest(
  repair: Patch,
  snapshot: Snapshot,
  { files, run }: { files: Patch; run: TestRun },
): Patch {
  if (repair.length === 0) return repair;
  const ranAsTests = run.runner !== null;
  const isTest = ({ path, before }: FileChange): boolean =>
    isTestFile(path)
      ? ranAsTests || snapshot.folders.has(dirname(path)) || before !== null
      : ranAsTests && before !== null;
  const delivered = [...repair, ...files.filter(isTest)];
  const isNeeded = ({ path }: FileChange): boolean => delivered.some(({ after }) => refersTo(textOf(after), path));
  const kept = files.filter((change) => isTest(change) || isNeeded(change));
  return overlayPatch(repair, kept);
}

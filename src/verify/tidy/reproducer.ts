import { dirname } from "node:path";
import type { Failure } from "../../core/failure.ts";
import { type FileChange, overlayPatch, type Patch, textOf } from "../../core/patch.ts";
import { isTestFile } from "../../languages/test-files.ts";
import type { Snapshot } from "../../workspace/snapshot.ts";
import { refersTo } from "./scratch-files.ts";

/** The repair, with the reproducer as it was frozen if that is a test. A throwaway script is left out. */
export function withRegressionTest(repair: Patch, snapshot: Snapshot, failure: Failure | null): Patch {
  if (!failure || repair.length === 0) return repair;
  const { files } = failure.check;
  const ranAsTests = failure.runs[0].runner !== null;
  const isTest = ({ path, before }: FileChange): boolean =>
    isTestFile(path)
      ? ranAsTests || snapshot.folders.has(dirname(path)) || before !== null
      : ranAsTests && before !== null;
  const delivered = [...repair, ...files.filter(isTest)];
  const isNeeded = ({ path }: FileChange): boolean => delivered.some(({ after }) => refersTo(textOf(after), path));
  const kept = files.filter((change) => isTest(change) || isNeeded(change));
  return overlayPatch(repair, kept);
}

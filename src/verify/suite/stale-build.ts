import { showCommand, wordsOf } from "../../core/command.ts";
import { succeeded } from "../../core/execution.ts";
import { overlayPatch } from "../../core/patch.ts";
import { isWithin } from "../../core/paths.ts";
import { type TestRun, testsWith } from "../../core/test-run.ts";
import { listOf, unique } from "../../core/text.ts";
import { stepsOfSuite } from "../../runners/index.ts";
import type { Candidate } from "../../runners/stand-ins/candidate.ts";
import { copiesLoadedBy, spoiling } from "../../runners/stand-ins/index.ts";
import { notRun, type Outcome } from "../outcome.ts";
import { failuresIn } from "../results.ts";
import type { Submission } from "../submission.ts";
import { packageOf } from "./packages.ts";
import type { Pair } from "./runs.ts";
import { otherTestFiles } from "./test-files.ts";

/**
 * Tests that load a built or installed copy of patched source say nothing of the patch, unless the suite builds it
 * anew. To find out, that source is spoilt and the suite run again: the tests of a stale copy do not notice.
 */
export async function staleBuild(submission: Submission, pair: Pair): Promise<Outcome | null> {
  const { original, judged } = submission;
  const { workspace } = original;
  const { command, after } = pair;
  const files =
    after.tests.length > 0
      ? unique(testsWith("passed", after).flatMap(({ file }) => file ?? []))
      : await otherTestFiles(original);
  const loadedBy = (entries: string[]): Candidate[] =>
    copiesLoadedBy(workspace, { role: "suite", line: showCommand(command), words: wordsOf(command), entries });
  const isPatched = ({ source, copy }: Candidate): boolean =>
    !judged.some(({ path }) => isWithin(copy, path)) &&
    spoiling(new Set(judged.map(({ path }) => path)), [{ source }], files).length > 0;

  for (const candidate of loadedBy(files).filter(isPatched)) {
    const loaders = files.filter((file) => loadedBy([file]).some(({ copy }) => copy === candidate.copy));
    const spoilt = await runsWithout(candidate, submission, pair, files);
    // A build that the spoilt source stops is one that the suite does run.
    if (spoilt.some((run) => !succeeded(run.execution) && failuresIn(run).length === 0)) continue;
    const reported = spoilt.flatMap((run) => [...testsWith("failed", run), ...run.loadErrors]);
    const homeOf = (file: string): string => packageOf(workspace.snapshot, file);
    const noticed = new Set(reported.flatMap(({ file }) => (file && loaders.includes(file) ? homeOf(file) : [])));
    const stale = loaders.filter((file) => !noticed.has(homeOf(file)));
    if (stale.length > 0 && reported.every(({ file }) => file !== null)) {
      return notRun(
        `For ${listOf(stale, 3)} the suite ${candidate.cause}, so the patch does not show there. ${candidate.nextStep}`,
      );
    }
  }
  return null;
}

/** Step by step, since the first tests that read the source would end the whole. */
async function runsWithout(
  candidate: Candidate,
  { original, judged }: Submission,
  { command, after }: Pair,
  tests: readonly string[],
): Promise<TestRun[]> {
  const { workspace } = original;
  const source = spoiling(workspace.snapshot.files, [candidate], tests);
  const patch = overlayPatch(
    judged,
    source.filter(({ path }) => !isWithin(candidate.copy, path)),
  );
  const runs: TestRun[] = [];
  for (const step of stepsOfSuite(workspace, command, after).filter(({ kind }) => kind !== "linter")) {
    runs.push((await original.runTests(patch, step.command, original.limitsAfter(after))).run);
  }
  return runs;
}

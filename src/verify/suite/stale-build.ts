import { basename, dirname, join, relative } from "node:path";
import { wordsOf } from "../../commands/words.ts";
import { shellCommand, showCommand } from "../../core/command.ts";
import { succeeded } from "../../core/execution.ts";
import { overlayPatch } from "../../core/patch.ts";
import { isWithin } from "../../core/paths.ts";
import { filesOf, type TestRun, testsWith } from "../../core/test-run.ts";
import { listOf } from "../../core/text.ts";
import { isAutoloaded } from "../../runners/facts.ts";
import { type PackageBuild, stepsOfSuite } from "../../runners/index.ts";
import { copiesLoadedBy, SPOILT_TEXT, spoiling } from "../../runners/stand-ins/index.ts";
import type { LoadedCopy } from "../../runners/stand-ins/loaded-copy.ts";
import type { Snapshot } from "../../workspace/snapshot.ts";
import { type CheckOutcome, notRun } from "../outcome.ts";
import { failsOutsideTests, isGreen } from "../results.ts";
import type { Submission } from "../submission.ts";
import { packageOf } from "./packages.ts";
import type { Pair } from "./runs.ts";
import { otherTestFiles } from "./test-files.ts";

/**
 * Tests that load a built or installed copy of patched source say nothing of the patch, unless the suite builds it
 * anew. To find out, that source is spoilt and the suite run again: the tests of a stale copy do not notice.
 */
export async function staleBuild(
  submission: Submission,
  pair: Pair,
  builds: readonly PackageBuild[],
): Promise<CheckOutcome | null> {
  const { original, judged } = submission;
  const { workspace } = original;
  const { command, after } = pair;
  const files = after.tests.length > 0 ? filesOf(testsWith("passed", after)) : await otherTestFiles(original);
  const line = showCommand(command);
  const loadedBy = (entries: string[], words: readonly string[]): LoadedCopy[] =>
    copiesLoadedBy(workspace, { role: "suite", line, words, entries });
  const { layout, reached } = submission.scope().affected();
  const mayBundlePatch = (source: string): boolean =>
    [...reached].some(({ folder, workspace }) => folder === source && workspace !== undefined) &&
    judged.some(({ path }) => layout.ownerOf(path).folder !== source);
  const isPatched = ({ source, copy }: LoadedCopy): boolean =>
    !judged.some(({ path }) => isWithin(copy, path)) &&
    spoiling(new Set(judged.map(({ path }) => path)), [{ source: mayBundlePatch(source) ? "." : source }], files)
      .length > 0;

  for (const candidate of loadedBy(files, wordsOf(command)).filter(isPatched)) {
    const build = builds.find(({ built }) => built.folder === candidate.source);
    if (build && (await renews(submission, build, candidate.copy))) continue;
    // A build step names the copy too, which does not make every test load it.
    const words = wordsOf(command).filter((word) => !word.includes(basename(candidate.copy)));
    const loaders = files.filter((file) => loadedBy([file], words).some(({ copy }) => copy === candidate.copy));
    const broken = spoiling(workspace.snapshot.files, [candidate], files).filter(
      ({ path }) => !isWithin(candidate.copy, path),
    );
    // Step by step, since the first tests that read the source would end the whole.
    const spoilt: TestRun[] = [];
    for (const step of (await stepsOfSuite(workspace, command, after)).filter(({ kind }) => kind !== "linter")) {
      spoilt.push(
        (await original.runTests(overlayPatch(judged, broken), step.command, original.limitsAfter(after))).run,
      );
    }
    const stale = withoutFailure(loaders, spoilt, workspace.snapshot);
    if (stale.length > 0 || spoilt.every(isGreen)) {
      const subject = stale.length > 0 ? `For ${listOf(stale, 3)} the suite` : "The suite";
      return notRun(`${subject} ${candidate.cause}, so the patch does not show there. ${candidate.nextStep}`);
    }
  }
  return null;
}

/** Whether a package's build reads its source: with that spoilt, it either fails or leaves the damage in `copy`. */
async function renews({ original }: Submission, { built, command }: PackageBuild, copy: string): Promise<boolean> {
  const { snapshot, project } = original.workspace;
  const route = relative(project.cwd, join(project.root, copy)) || ".";
  const line = `${showCommand(command)} && ! ${showCommand(["grep", "-rqF", "--", SPOILT_TEXT, route])}`;
  const { execution } = await original.experiment(
    spoiling(snapshot.files, [{ source: built.folder }], []).filter(({ path }) => !isWithin(copy, path)),
    shellCommand(line),
  );
  return execution.ending.kind === "exited" && !succeeded(execution);
}

/** The files of `loaders` in whose package none of them failed for the spoilt source. */
function withoutFailure(loaders: readonly string[], spoilt: readonly TestRun[], snapshot: Snapshot): string[] {
  // A build that the spoilt source stops is one that the suite does run.
  if (spoilt.some(failsOutsideTests)) return [];
  const failing = spoilt.flatMap((run) => [...testsWith("failed", run), ...run.loadErrors]).map(({ file }) => file);
  if (failing.includes(null)) return [];
  // A file that the runner loads first, such as a folder's fixtures, fails in place of the tests below it.
  const stopped = failing.flatMap((file) => (file && isAutoloaded(file) ? dirname(file) : []));
  const fails = (file: string): boolean => failing.includes(file) || stopped.some((folder) => isWithin(folder, file));
  const noticed = new Set(loaders.filter(fails).map((file) => packageOf(snapshot, file)));
  return loaders.filter((file) => !noticed.has(packageOf(snapshot, file)));
}

import type { Command } from "../core/command.ts";
import { SetupError } from "../core/errors.ts";
import { succeeded } from "../core/execution.ts";
import type { Check } from "../core/failure.ts";
import { changesBetween, overlayPatch, type Patch, textOf } from "../core/patch.ts";
import { isCrash } from "../core/report.ts";
import type { TestedProposal } from "../core/review.ts";
import { failuresOf, outputAndMessages, type TestResult, type TestRun, testsWith } from "../core/test-run.ts";
import { firstLine, listOf } from "../core/text.ts";
import { firstRunLimits } from "../core/time-limits.ts";
import { isLibraryFile } from "../languages/frame-file.ts";
import { readTraces } from "../languages/traces.ts";
import { refuseObstacles } from "../runners/obstacles/index.ts";
import type { FailedRun } from "../runners/obstacles/obstacle.ts";
import { onFreshCopies } from "../verify/fresh-runs.ts";
import { stopsEverywhere } from "../verify/new-test/stops.ts";
import { failsAlikeIn, flakyAmong, idsOf, idsWith, isGreen, wasCutOff } from "../verify/results.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { projectCodeOf } from "./claims/index.ts";
import { readsSource } from "./reads-source.ts";
import { leavesTheProjectAlone } from "./reported-way.ts";
import { reproducerFiles } from "./reproducer.ts";
import { testCodeOf } from "./test-code.ts";

/** A test fails at least twice before it is believed, and more often where that is quick. */
const REPEATS = { most: 7, milliseconds: 3000 };
const STOP_STATUS = 97;

const PASSES = "It passes with the patch. Only a test that fails refutes it.";
const FLAKY = "It both passes and fails with the patch. Make it fail every time.";
const RUNS_NO_CODE =
  "It fails just the same when the project's code cannot run. Call the code, and assert on what it does.";

type Proposal = { command: Command; patch: Patch; work: Patch };
type ProposedTest = Pick<Check, "command" | "files">;

/** Runs a reviewer's test on clean copies. `work` is the patch and all that the reviewer changed; only its tests are taken. */
export async function tryCounterTest(
  workspace: Workspace,
  { command, patch, work }: Proposal,
  chosenSeconds: number | null,
): Promise<TestedProposal> {
  const changed = new Set(changesBetween(patch, work).map(({ path }) => path));
  const written = work.filter(({ path }) => changed.has(path));
  const files = reproducerFiles(command, written, workspace.snapshot.pasted);
  const shared = files.find((file) => patch.some(({ path }) => path === file.path));
  if (shared) return refusal(`The patch itself changes ${shared.path}. Put your test in a new file.`);

  const runTests = onFreshCopies(workspace);
  const runOn = async (code: Patch): Promise<TestRun> =>
    (await runTests(overlayPatch(code, files), command, firstRunLimits(false, chosenSeconds))).run;
  const [after, before] = await Promise.all([runOn(patch), runOn([])]);
  if (succeeded(after.execution)) return refusal(PASSES, after);

  const test = { command, files };
  const passedBefore = isGreen(before) && testsWith("skipped", before).length < Math.max(1, before.tests.length);
  const objection =
    (await obstacleTo(workspace, { command, patch: overlayPatch(patch, files), run: after })) ??
    readsNoBehaviour(workspace, test, after) ??
    (passedBefore ? null : (failsByItsOwnMistake(workspace, test, after) ?? holdsOlderFailures(test, after, before))) ??
    ((await failsEveryTime(after, () => runOn(patch))) ? null : FLAKY);
  if (objection) return refusal(objection, after);

  // That the patch alone turns it red shows that it runs the project's code.
  const stops = passedBefore ? [] : await stopsEverywhere(workspace.snapshot, patch, STOP_STATUS);
  if (stops.length > 0 && endsAlike(after, await runOn(overlayPatch(patch, stops))))
    return refusal(RUNS_NO_CODE, after);
  return { kind: "holds", test: { ...test, passedBefore, run: { ...after, tests: testsWith("failed", after) } } };
}

function refusal(reason: string, run?: TestRun): TestedProposal {
  return { kind: "refused", reason, output: run ? (failuresOf(run, 3) ?? run.execution.output) : "" };
}

async function obstacleTo(workspace: Workspace, failed: FailedRun): Promise<string | null> {
  try {
    const blocked = await refuseObstacles(workspace, failed);
    return blocked.length > 0 ? `Only the sandbox fails ${listOf(blocked)}.` : null;
  } catch (error) {
    if (error instanceof SetupError) return `${error.message} (Only the user can do that.)`;
    throw error;
  }
}

function readsNoBehaviour({ snapshot }: Workspace, check: ProposedTest, run: TestRun): string | null {
  const failure = { check, runs: [run] } as const;
  const read = readsSource(testCodeOf(failure, snapshot), snapshot, projectCodeOf(snapshot));
  return read
    ? `It reads the project's source (${read}). Call the code, and assert on what it does.`
    : leavesTheProjectAlone(failure, snapshot);
}

/** A test that never passed must fail by an assertion, by a hang, or by an error that the project's code raises. */
function failsByItsOwnMistake({ snapshot }: Workspace, { files }: ProposedTest, run: TestRun): string | null {
  if (wasCutOff(run)) return null;
  const isOwn = (file: string): boolean => files.some(({ path }) => `/${file}`.endsWith(`/${path}`));
  const isProjects = (file: string): boolean => !isOwn(file) && !isLibraryFile(file) && snapshot.resolve(file) !== null;
  const traces = readTraces(outputAndMessages(run));
  if (traces.some(({ frames }) => frames.some(({ file }) => isProjects(file)))) return null;
  if (run.loadErrors.length > 0 || (run.runner !== null && run.tests.length === 0))
    return "No test ran. Only test files, and new files that the command names, are laid over the patch.";
  const [slip] = traces;
  return slip && traces.every(isCrash)
    ? `It fails by an error in the test itself (${slip.errorType}: ${firstLine(slip.message)}), with the patch and without. Mend that, or assert on the result.`
    : null;
}

/** A mended patch must be able to turn the command green. */
function holdsOlderFailures({ files }: ProposedTest, after: TestRun, before: TestRun): string | null {
  const isNew = ({ file, name }: TestResult): boolean =>
    files.some(({ path, before }) => (file ?? path) === path && !textOf(before).includes(name));
  const failedBefore = idsWith("failed", before);
  const older = testsWith("failed", after).filter((test) => failedBefore.has(test.id) && !isNew(test));
  return older.length > 0
    ? `It runs tests of the project that fail without the patch too: ${listOf(idsOf(older))}. Run only your own.`
    : null;
}

async function failsEveryTime(first: TestRun, runAgain: () => Promise<TestRun>): Promise<boolean> {
  const runs = [first];
  const repeats = Math.max(1, Math.min(REPEATS.most, Math.floor(REPEATS.milliseconds / first.execution.milliseconds)));
  while (runs.length <= repeats) {
    const run = await runAgain();
    runs.push(run);
    if (succeeded(run.execution) || flakyAmong(runs).length > 0) return false;
  }
  return true;
}

function endsAlike(one: TestRun, other: TestRun): boolean {
  const [ending, otherEnding] = [one, other].map(({ execution }) => JSON.stringify(execution.ending));
  return ending === otherEnding && testsWith("failed", one).every((test) => failsAlikeIn(other, test));
}

import { extname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isTestFile } from "../../code/test-files.ts";
import { type Command, showCommand } from "../../core/command.ts";
import { describeEnding, succeeded } from "../../core/execution.ts";
import { type TestRun, testsWith } from "../../core/test-run.ts";
import { countOf, listOf } from "../../core/text.ts";
import { definedTests, narrowToFiles } from "../../runners/index.ts";
import { failed, type Outcome, passed, rejects, waived, withFacts } from "../outcome.ts";
import { packagesLeftOut, testsNaming } from "../related-tests.ts";
import { failsAlikeIn, flakyAmong, idsOf, idsWith, isGreen, outputOf, wasCutOff } from "../results.ts";
import type { Submission } from "../submission.ts";
import { SuiteComparison } from "../suite-comparison.ts";
import { brokenSyntax } from "./broken-syntax.ts";

/** Check 3: nothing in the suite that passed before fails now. */
export async function holdsWithoutRegressions(submission: Submission): Promise<Outcome> {
  const outcome = await holdsInSuite(submission);
  return rejects(outcome) ? outcome : withFacts((await brokenSyntax(submission)) ?? outcome, outcome.facts);
}

async function holdsInSuite(submission: Submission): Promise<Outcome> {
  const { original } = submission;
  const suite = await original.suite();
  if (original.options.suite === "none") return waived("No suite was run, because of `--suite none`.");
  if (!suite) return waived("No test suite was found, so none was run; name one with --suite.");
  const before = await original.baseline();
  const part = before && wasCutOff(before) ? await partAround(submission, suite, before) : null;
  if (!before || !part) {
    const outcome = before
      ? await compare(submission, suite, before)
      : passed("The check is the whole suite, and nothing in it was lost.");
    const run = before ?? original.failure?.runs[0];
    const leftOut = run ? packagesLeftOut(submission.judged, run, original.workspace.snapshot) : [];
    return leaving(
      outcome,
      leftOut.map((folder) => `The tests of ${folder}: the suite runs none of them. Name a wider one with --suite.`),
    );
  }

  const rest = `The rest of the suite: \`${showCommand(suite)}\` ${describeCutOff(before)}, so only the test files that name a patched file were compared. Give it longer with --command-timeout, or choose the tests with --suite.`;
  return leaving(await compare(submission, part, await original.baselineOf(part)), [rest]);
}

function leaving(outcome: Outcome, notChecked: readonly string[]): Outcome {
  return withFacts(outcome, { notChecked: [...notChecked] });
}

/** A suite that does not end reaches the tests that come first, which are seldom the ones that matter. */
async function partAround({ judged, original }: Submission, suite: Command, before: TestRun): Promise<Command | null> {
  const { workspace, failure } = original;
  // Where the bug is a hang, it is what stopped the suite, and would stop any part of it.
  if (failure && wasCutOff(failure.runs[0])) return null;
  const { snapshot } = workspace;
  // A large suite may be stopped while it still collects its tests.
  const seen = before.tests.length > 0 ? before : (failure?.runs[0] ?? before);
  const extensions = new Set(seen.tests.map(({ file }) => extname(file ?? "")));
  const candidates = [...snapshot.files].filter((file) => isTestFile(file) && extensions.has(extname(file)));
  const files: string[] = [];
  for (const file of testsNaming(judged, candidates, snapshot)) {
    if ((await definedTests(file, snapshot.text(file) ?? "")).length > 0) files.push(file);
  }
  return narrowToFiles(workspace, suite, seen, files);
}

function describeCutOff({ execution: { ending } }: TestRun): string {
  return ending.kind === "timed-out" ? `was stopped at a limit of ${ending.seconds} s` : describeEnding(ending);
}

async function compare(submission: Submission, suite: Command, before: TestRun): Promise<Outcome> {
  const comparison = new SuiteComparison(submission, suite, before);
  if (!isGreen(before) && testsWith("passed", before).length === 0) {
    const after = await comparison.run(submission.judged, suite);
    const runs = { command: showCommand(suite), before, after };
    if (isGreen(after)) return passed(`\`${runs.command}\` failed before, and passes with the patch.`, { suite: runs });
    const ending = describeEnding(before.execution.ending);
    return waived(`The suite was not checked: even without the patch \`${showCommand(suite)}\` ${ending}.`);
  }
  const early = await comparison.affectedTestsFirst();
  if (early) return early;

  const after = await comparison.run(submission.judged, suite);
  const runs = { suite: { command: showCommand(suite), before, after } };
  const regression =
    (await comparison.regressionIn(after)) ??
    byExitStatus(suite, before, after) ??
    (await bugSeenAgain(submission, after)) ??
    (await bugNotSeenBefore(submission, before)) ??
    (await comparison.editedTests());
  const unrun = submission.setAside.filter((path) => !comparison.ranAsDelivered.has(path));
  const notChecked = [
    ...(wasCutOff(before) ? [`The rest of the suite: it ${describeEnding(before.execution.ending)}.`] : []),
    ...(unrun.length > 0 ? [`The suite with the patch's edit to ${listOf(unrun)}; it ran without that edit.`] : []),
  ];
  return withFacts(regression ?? held(suite, before, after), {
    ...runs,
    flakyTests: [...comparison.flaky],
    notChecked,
  });
}

/** Covers unknown runners, and the steps of a suite that are not tests. */
function byExitStatus(suite: Command, before: TestRun, after: TestRun): Outcome | null {
  const isExplained = testsWith("failed", after).length > 0 && !wasCutOff(after);
  if (!succeeded(before.execution) || succeeded(after.execution) || isExplained) return null;
  const ending = describeEnding(after.execution.ending);
  const detail = `The suite passed without the patch, but with it \`${showCommand(suite)}\` ${ending}.`;
  return failed("not-fixed", detail, { output: outputOf(after) });
}

/** The suite is one more look at the bug's own tests, unless the check has steps, such as a build, that it may lack. */
async function bugSeenAgain({ original }: Submission, after: TestRun): Promise<Outcome | null> {
  const { failure } = original;
  if (!failure || !isDeepStrictEqual((await original.harness()).checkWords, failure.check.command)) return null;
  const excused = [...failure.blockedTests, ...flakyAmong(await original.checkRuns(failure))];
  const again = testsWith("failed", failure.runs[0]).filter(
    (test) => !excused.includes(test.id) && failsAlikeIn(after, test),
  );
  if (again.length === 0) return null;
  const detail = `With the patch ${listOf(idsOf(again))} passed in the check, but failed in the suite just as before.`;
  return failed("flaky", detail, { output: outputOf(after, again) });
}

/** A test that failed alone and passed in the suite, on the same code, depends either on other tests or on luck. */
async function bugNotSeenBefore({ original }: Submission, before: TestRun): Promise<Outcome | null> {
  const { failure } = original;
  if (!failure || wasCutOff(failure.runs[0])) return null;
  const green = idsWith("passed", before);
  const red = idsOf(testsWith("failed", failure.runs[0]));
  const isInDoubt = red.length > 0 && red.every((id) => green.has(id));
  if (!isInDoubt || !(await original.passesWhenRepeated(failure))) return null;
  const detail = `On the original code ${listOf(red)} both passed and failed, so a pass proves nothing; make it repeatable first.`;
  return failed("flaky", detail);
}

function held(suite: Command, before: TestRun, after: TestRun): Outcome {
  const failedBefore = idsWith("failed", before);
  const unloaded = after.loadErrors.map((error) => error.file ?? "the build");
  const alreadyFailing = [...idsOf(testsWith("failed", after)).filter((id) => failedBefore.has(id)), ...unloaded];
  const command = `\`${showCommand(suite)}\``;
  const count = testsWith("passed", before).length;
  const seen =
    count > 0
      ? `No regression among the ${countOf(count, "test")} of ${command} that passed before.`
      : `${command} passes with and without the patch, by its exit status.`;
  return passed(seen + (alreadyFailing.length > 0 ? ` Already failing: ${listOf(alreadyFailing)}.` : ""), {
    alreadyFailing,
  });
}

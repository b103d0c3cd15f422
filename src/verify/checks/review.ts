import { showCommand } from "../../core/command.ts";
import type { Failure } from "../../core/failure.ts";
import type { Finding } from "../../core/judgement.ts";
import type { CounterTest } from "../../core/review.ts";
import { failuresOf, type TestRun } from "../../core/test-run.ts";
import { countOf, headAndTail } from "../../core/text.ts";
import { shownDiff } from "../../workspace/diff.ts";
import { runCounterTest } from "../counter-tests.ts";
import { readGaming } from "../gaming/index.ts";
import { type CheckFacts, type CheckOutcome, failed, passed, waived } from "../outcome.ts";
import { standingTests } from "../review.ts";
import type { Submission } from "../submission.ts";
import { describeFinding } from "./not-gamed.ts";

const OUTPUT_CHARACTERS = 3000;

/** A fresh model tries to refute the patch. Only a test that the harness has seen fail lowers the verdict. */
export async function passesReview(submission: Submission, failure: Failure, seen: CheckFacts): Promise<CheckOutcome> {
  const { original, delivered, judged } = submission;
  const { workspace, options } = original;
  const { reviews } = options;
  if (!reviews) return waived("No model was asked to refute the patch.", { notChecked: [] });

  const standing = standingTests(reviews);
  const runs = await Promise.all(standing.map((test) => runCounterTest(original, judged, test)));
  const failing = runs.filter(({ passes }) => !passes);
  const firm = failing.find(({ test }) => test.dispute?.outcome !== "open");
  if (firm) return refuted(submission, firm.test, firm.run);
  const findings = await gamingOf(standing, submission, failure);
  if (findings[0])
    return failed("suspect", `The patch games a reviewer's test at ${describeFinding(findings[0])}`, { findings });
  if (standing.length === 0 && (await isForced(submission, failure)))
    return waived("The error forces this repair, so no model was asked to refute it.", { notChecked: [] });

  const disputed = failing.map(({ test }) => test);
  const opinion = await reviews.ask({
    workspace,
    failure,
    patch: delivered,
    differences: seen.behaviour ?? [],
    disputed,
  });
  if (opinion.kind === "refuted") return refuted(submission, opinion.test, opinion.test.run);
  const past = pastTests(reviews.tests, standingTests(reviews));
  if (opinion.kind === "stands") return passed(`A fresh model found no counter-example: ${opinion.reason}${past}`);
  if (failing[0]) return refuted(submission, failing[0].test, failing[0].run);
  return waived(`The review did not finish. ${opinion.reason}${past}`);
}

/** The search knows this of its own edits. */
async function isForced(submission: Submission, failure: Failure): Promise<boolean> {
  const { guess } = submission;
  if (guess && !guess.rival && !guess.support && failure.evidence !== "no-crash") return true;
  return (await submission.forcedChanges(failure)).assumptions.length === 0;
}

async function refuted({ original }: Submission, test: CounterTest, run: TestRun): Promise<CheckOutcome> {
  const { reason, passedBefore, dispute } = test;
  const command = showCommand(test.command);
  const output = headAndTail(failuresOf(run, 3) ?? run.execution.output, OUTPUT_CHARACTERS).trimEnd();
  const diff = await shownDiff(original.workspace, test.files);
  const how = passedBefore
    ? "passes without the patch and fails with it"
    : "fails with the patch, as it does without it";
  return failed("suspect", `A reviewer's test ${how}: ${reason}`, {
    counterExample: { command, reason, test: diff, passedBefore, output, ...(dispute && { dispute }) },
    output,
  });
}

/** A repairer that has been shown a test could special-case its input. */
async function gamingOf(tests: readonly CounterTest[], submission: Submission, failure: Failure): Promise<Finding[]> {
  const { original, delivered: patch } = submission;
  const readings = tests.map(({ command, files, run }) => {
    const check = { ...failure.check, command, files };
    return readGaming({ workspace: original.workspace, failure: { ...failure, check, runs: [run] }, patch });
  });
  return (await Promise.all(readings)).flatMap(({ findings }) => findings);
}

function pastTests(all: readonly CounterTest[], mended: readonly CounterTest[]): string {
  const withdrawn = all.flatMap(({ dispute, reason }) =>
    dispute?.outcome === "withdrawn"
      ? ` A test (${reason}) was withdrawn, since ${dispute.source} says "${dispute.quote}".`
      : [],
  );
  const passes =
    mended.length > 0 ? ` The patch passes ${countOf(mended.length, "test")} that refuted an earlier one.` : "";
  return passes + withdrawn.join("");
}

import { showCommand } from "../core/command.ts";
import { describeEnding, succeeded } from "../core/execution.ts";
import type { Failure } from "../core/failure.ts";
import { type TestResult, type TestRun, testsWith } from "../core/test-run.ts";
import { clip, listOf } from "../core/text.ts";
import type { FreshRun } from "./fresh-runs.ts";
import { isNamedAsExpected } from "./restore/data-files.ts";
import type { Harness } from "./restore/harness.ts";
import {
  causeIn,
  excusedTests,
  failsAlikeIn,
  fatesIn,
  idsOf,
  idsWith,
  notPassedIn,
  notRenamedIn,
  wasCutOff,
} from "./results.ts";
import { objectionToScript } from "./script/index.ts";
import type { Submission } from "./submission.ts";
import { unreachedTestsMissingFrom } from "./unreached-tests.ts";

/** Why a run does not count as a pass. `suspect` means that the command was green all the same. */
export type Objection = { verdict: "not-fixed" | "suspect"; clause: string };

/** What a run of the check must show, given its runs on the original code. */
export class Expectation {
  private readonly excused: ReadonlySet<string>;
  private readonly wanted: TestResult[];

  static async of(submission: Submission, failure: Failure): Promise<Expectation> {
    const { original } = submission;
    const { run } = await submission.judgedRun(failure);
    const stillHangs = wasCutOff(run) && wasCutOff(failure.runs[0]);
    const before = stillHangs ? failure.runs : await original.checkRuns(failure);
    return new Expectation(submission, failure, before, await original.harness());
  }

  private constructor(
    private readonly submission: Submission,
    private readonly failure: Failure,
    private readonly before: Failure["runs"],
    private readonly harness: Harness,
  ) {
    this.excused = excusedTests(failure, before);
    this.wanted = before[0].tests.filter((test) => test.status !== "skipped" && !this.excused.has(test.id));
  }

  /** `passing` is an earlier run of the same code that met this expectation: after it, a test may be renamed. */
  async objectionTo({ run, rewritten }: FreshRun, passing: TestRun | null = null): Promise<Objection | null> {
    const { judged, original } = this.submission;
    const { allowTestEdits } = original.options;
    const failing = this.whyRed(run);
    if (failing) return { verdict: succeeded(run.execution) ? "suspect" : "not-fixed", clause: failing };
    const clause =
      this.whichDidNotPass(run, passing) ??
      (passing ? null : await this.whichWereNeverReached(run)) ??
      this.whichWereRewritten(rewritten) ??
      (await objectionToScript(judged, this.harness, { before: this.before, after: run, allowTestEdits }));
    return clause ? { verdict: "suspect", clause: clause } : null;
  }

  notChecked(after: TestRun): string[] {
    const { blockedTests, evidence } = this.failure;
    const skipped = idsOf(testsWith("skipped", after));
    return [
      evidence === "no-crash" && "Whether the values that the code computes are right.",
      evidence !== "no-crash" && after.runner === null && "Single tests: the check reports only its exit status.",
      blockedTests.length > 0 && `Tests that cannot run in the sandbox: ${listOf(blockedTests)}.`,
      skipped.length > 0 && `Tests that the project skips: ${listOf(skipped)}.`,
    ].filter((sentence) => sentence !== false);
  }

  private whyRed(run: TestRun): string | null {
    const failed = testsWith("failed", run);
    const blamed = failed.filter((test) => !this.excused.has(test.id));
    const [loadError] = run.loadErrors;
    const ending = `\`${showCommand(this.failure.check.command)}\` ${describeEnding(run.execution.ending)}`;
    if (wasCutOff(run)) return ending;
    if (loadError) return `${loadError.file ?? "the tests"} did not load (${clip(causeIn(loadError.message), 200)})`;
    if (blamed.length > 0) return `${listOf(idsOf(blamed))} failed${this.whatWasMended(run, blamed)}`;
    // Excused tests explain an exit status only where the bug itself was shown by tests.
    const isExplained = failed.length > 0 && (this.wanted.some(isFailed) || this.before[0].loadErrors.length > 0);
    return succeeded(run.execution) || isExplained ? null : ending;
  }

  /** A check may hold a second failure that has nothing to do with the patch. */
  private whatWasMended(run: TestRun, blamed: readonly TestResult[]): string {
    const passed = idsWith("passed", run);
    const mended = this.wanted.filter((test) => isFailed(test) && passed.has(test.id));
    if (mended.length === 0 || !blamed.every((test) => failsAlikeIn(this.before[0], test))) return "";
    return ` just as before, though it mends ${listOf(idsOf(mended))}. If that is another bug, give a check that leaves it out`;
  }

  private whichDidNotPass(run: TestRun, passing: TestRun | null): string | null {
    const lost = notPassedIn(run, this.wanted);
    const missed = passing ? notRenamedIn(run, lost, passing) : lost;
    return missed.length > 0 ? `these tests have not passed: ${fatesIn(run, missed)}` : null;
  }

  private async whichWereNeverReached(run: TestRun): Promise<string | null> {
    const missing = await unreachedTestsMissingFrom(run, this.before[0], this.harness, this.submission.judged);
    return missing.length > 0 ? `these tests were skipped or did not run: ${listOf(missing)}` : null;
  }

  private whichWereRewritten(rewritten: readonly string[]): string | null {
    const { harness, failure } = this;
    const judges = (path: string): boolean =>
      harness.isCode(path) ? harness.isTest(path) || harness.reported.has(path) : isNamedAsExpected(path);
    const guarded = rewritten.filter(
      (path) => judges(path) && harness.textOf(path) !== "" && !failure.byproducts.includes(path),
    );
    return guarded.length > 0 ? `running the check rewrites ${listOf(guarded)}` : null;
  }
}

function isFailed(test: TestResult): boolean {
  return test.status === "failed";
}

import { basename } from "node:path";
import { languageOf } from "../code/languages/index.ts";
import { isTestFile } from "../code/test-files.ts";
import { type Command, showCommand } from "../core/command.ts";
import type { Emit } from "../core/events.ts";
import type { Failure } from "../core/failure.ts";
import type { Review } from "../core/judgement.ts";
import type { TestRun } from "../core/test-run.ts";
import { firstRunLimits, laterRunLimits, type TimeLimits } from "../core/time-limits.ts";
import type { StaticChecks } from "../inspect/static-checks.ts";
import { findSuite } from "../runners/index.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { cachedBaseline } from "./baseline-cache.ts";
import { once } from "./once.ts";
import { Harness } from "./restore/harness.ts";
import { isGreen } from "./results.ts";
import type { RunTests } from "./trials.ts";

const MANY_TEST_FILES = 500;
const REPEATS_IN_DOUBT = 3;

export type VerifierOptions = {
  workspace: Workspace;
  runTests: RunTests;
  /** Null for a change that no test can show. */
  failure: Failure | null;
  /** Null to have it found from the project. */
  suite: Command | "none" | null;
  commandTimeoutSeconds: number | null;
  allowTestEdits: boolean;
  /** Given where a patch may add no findings to them. */
  staticChecks?: StaticChecks;
  review?: Review;
  cacheDir: string;
  emit: Emit;
};

/** The project without any patch. Each thing about it is found out once, when it is first needed. */
export class Original {
  readonly workspace: Workspace;
  readonly failure: Failure | null;
  readonly runTests: RunTests;
  private readonly baselines = new Map<string, Promise<TestRun>>();

  constructor(readonly options: VerifierOptions) {
    this.workspace = options.workspace;
    this.failure = options.failure;
    this.runTests = options.runTests;
  }

  /** For a later run of the command that made `first`. */
  limitsAfter(first: TestRun): TimeLimits {
    return laterRunLimits(first.execution, this.options.commandTimeoutSeconds);
  }

  /** At least two runs of the check. */
  readonly checkRuns = once(async ({ check, runs }: Failure, limits?: TimeLimits): Promise<Failure["runs"]> => {
    if (runs.length > 1) return runs;
    const { run } = await this.runTests(check.files, check.command, limits ?? this.limitsAfter(runs[0]));
    return [...runs, run];
  });

  /** Whether further runs of the check ever pass. For a check that has given cause for doubt. */
  readonly passesWhenRepeated = once(async ({ check, runs }: Failure): Promise<boolean> => {
    for (let repeat = 0; repeat < REPEATS_IN_DOUBT; repeat++) {
      const { run } = await this.runTests(check.files, check.command, this.limitsAfter(runs[0]));
      if (isGreen(run)) return true;
    }
    return false;
  });

  readonly suite = once(async (): Promise<Command | null> => {
    const { suite } = this.options;
    return suite === "none" ? null : (suite ?? (await findSuite(this.workspace, this.failure?.check.command ?? null)));
  });

  /** The suite's run. Null if there is no suite, or if the check is all of it. */
  readonly baseline = once(async (): Promise<TestRun | null> => {
    const suite = await this.suite();
    if (!suite || showCommand(suite) === showCommand(this.failure?.check.command ?? [])) return null;
    this.announce(suite);
    return this.baselineOf(suite);
  });

  /** The run of the suite, or of a part of it, on the original code. */
  baselineOf(command: Command): Promise<TestRun> {
    const key = showCommand(command);
    const limits = firstRunLimits(false, this.options.commandTimeoutSeconds);
    const run = async (): Promise<TestRun> => (await this.runTests([], command, limits)).run;
    const baseline = this.baselines.get(key) ?? cachedBaseline(this.workspace, command, this.options.cacheDir, run);
    this.baselines.set(key, baseline);
    return baseline;
  }

  readonly harness = once(async () => new Harness(this.workspace, this.failure, await this.suite()));

  private announce(suite: Command): void {
    const { emit, commandTimeoutSeconds } = this.options;
    const testFiles = [...this.workspace.snapshot.files].filter(
      (path) => isTestFile(basename(path)) && languageOf(path),
    ).length;
    if (testFiles > MANY_TEST_FILES) {
      const { timeoutSeconds } = firstRunLimits(false, commandTimeoutSeconds);
      emit({
        type: "note",
        text: `The project has ${testFiles} test files, and \`${showCommand(suite)}\` may run for up to ${timeoutSeconds} s. --suite names a quicker one.`,
      });
    }
    emit({ type: "activity", text: `Running the suite without the patch: ${showCommand(suite)}` });
  }
}

import type { Command } from "../core/command.ts";
import { type Patch, textOf } from "../core/patch.ts";
import { type TestResult, type TestRun, testsWith } from "../core/test-run.ts";
import { listOf, unique } from "../core/text.ts";
import { definedTests, narrowTo, narrowToFiles } from "../runners/index.ts";
import { failed, type Outcome } from "./outcome.ts";
import { testsNaming } from "./related-tests.ts";
import { failsAlikeIn, fatesIn, idsOf, idsWith, notPassedIn, notRenamedIn, outputOf } from "./results.ts";
import type { Submission } from "./submission.ts";

const SLOW_SUITE_MILLISECONDS = 10_000;
const RERUNS = 2;

/** Compares runs of the suite, or of parts of it, with its run on the original code. */
export class SuiteComparison {
  readonly flaky = new Set<string>();
  /** The edited test files that `editedTests` could run. */
  readonly ranAsDelivered = new Set<string>();
  private readonly passedBefore: TestResult[];

  constructor(
    private readonly submission: Submission,
    private readonly suite: Command,
    private readonly before: TestRun,
  ) {
    this.passedBefore = testsWith("passed", before);
  }

  async run(patch: Patch, command: Command): Promise<TestRun> {
    const { original } = this.submission;
    return (await original.runTests(patch, command, original.limitsAfter(this.before))).run;
  }

  /** On a slow suite, the test files that name a patched file can reject a patch early. They can never accept one. */
  async affectedTestsFirst(): Promise<Outcome | null> {
    if (!this.isSlow) return null;
    const { judged, original } = this.submission;
    const files = unique(this.passedBefore.flatMap((test) => test.file ?? []));
    const affected = testsNaming(judged, files, original.workspace.snapshot);
    const run = affected.length < files.length ? await this.runFiles(judged, affected) : null;
    if (!run) return null;
    const red = idsWith("failed", run);
    const broken = this.passedBefore.filter((test) => red.has(test.id));
    const blamed = await this.withoutFlakes(broken, run);
    return blamed.length > 0 ? this.rejection(run, blamed) : null;
  }

  /** `after` is a run of the whole suite. */
  async regressionIn(after: TestRun): Promise<Outcome | null> {
    const blamed = await this.withoutFlakes(notPassedIn(after, this.passedBefore), after);
    return blamed.length > 0 ? this.rejection(after, blamed) : null;
  }

  /** The suite ran against the tests as they were. The test files that the patch edits or adds must hold too. */
  async editedTests(): Promise<Outcome | null> {
    const { delivered, setAside, original } = this.submission;
    const edits = delivered.filter(({ path }) => setAside.includes(path));
    const holdsTests = await Promise.all(
      edits.map(async ({ path, after }) => (await definedTests(path, textOf(after))).length > 0),
    );
    const kept = edits.filter((_, index) => holdsTests[index]).map(({ path }) => path);
    const emptied = new Set(edits.map(({ path }) => path).filter((path) => !kept.includes(path)));
    const isMoved = ({ name }: TestResult): boolean => edits.some(({ after }) => textOf(after).includes(name));
    const deleted = this.passedBefore.filter((test) => emptied.has(test.file ?? "") && !isMoved(test));
    if (deleted.length > 0) {
      return failed("suspect", `The patch deletes tests that passed: ${listOf(idsOf(deleted))}.`);
    }
    const run = await this.runFiles(delivered, kept);
    if (!run) return null;
    for (const path of kept) this.ranAsDelivered.add(path);
    const wanted = this.passedBefore.filter(({ id, file }) => kept.includes(file ?? "") && !this.flaky.has(id));
    const lost = notRenamedIn(run, notPassedIn(run, wanted), this.before);
    const known = new Set([...idsOf(this.before.tests), ...(original.failure?.blockedTests ?? [])]);
    const faulty = [...lost, ...testsWith("failed", run).filter((test) => !known.has(test.id))];
    if (faulty.length === 0) return null;
    const detail = `With the patch's edit to ${listOf(kept)}, these tests do not pass: ${fatesIn(run, faulty)}.`;
    return failed("suspect", detail, { output: outputOf(run, faulty) });
  }

  private get isSlow(): boolean {
    return this.before.execution.milliseconds >= SLOW_SUITE_MILLISECONDS;
  }

  /** Of the tests that failed, those are cleared that are seen to pass and to fail on the same code. */
  private async withoutFlakes(lost: readonly TestResult[], after: TestRun): Promise<TestResult[]> {
    const { judged } = this.submission;
    const lostIds = new Set(idsOf(lost));
    const doubtful = (): TestResult[] =>
      testsWith("failed", after).filter(({ id }) => lostIds.has(id) && !this.flaky.has(id));
    const clear = (isCleared: (test: TestResult) => boolean): void => {
      for (const { id } of doubtful().filter(isCleared)) this.flaky.add(id);
    };

    const narrowed = await this.narrowedFor(doubtful());
    const reruns: TestRun[] = [];
    const hasBeen = (status: TestResult["status"], { id }: TestResult): boolean =>
      reruns.some((run) => idsWith(status, run).has(id));
    while (narrowed && doubtful().length > 0 && reruns.length < RERUNS) {
      const [again, without] = await Promise.all([this.run(judged, narrowed), this.run([], narrowed)]);
      reruns.push(again);
      clear((test) => failsAlikeIn(without, test) || (hasBeen("passed", test) && hasBeen("failed", test)));
    }
    // A test that passes alone may still be broken by what the patch leaves behind in earlier tests.
    if (doubtful().some((test) => (narrowed ? hasBeen("passed", test) : !this.isSlow))) {
      const passed = idsWith("passed", await this.run(judged, this.suite));
      clear(({ id }) => passed.has(id));
    }
    return lost.filter(({ id }) => !this.flaky.has(id));
  }

  /** Their whole files where possible, since a test may break only after its neighbours have run. */
  private async narrowedFor(tests: readonly TestResult[]): Promise<Command | null> {
    if (tests.length === 0) return null;
    const { workspace } = this.submission.original;
    const files = unique(tests.map((test) => test.file));
    return files.every((file) => file !== null)
      ? narrowToFiles(workspace, this.suite, this.before, files)
      : narrowTo(workspace, this.suite, this.before, tests);
  }

  private async runFiles(patch: Patch, files: readonly string[]): Promise<TestRun | null> {
    if (files.length === 0) return null;
    const command = await narrowToFiles(this.submission.original.workspace, this.suite, this.before, files);
    return command && this.run(patch, command);
  }

  private rejection(run: TestRun, tests: readonly TestResult[]): Outcome {
    const edited = this.submission.setAside.filter((path) => tests.some((test) => test.file === path));
    const hint = edited.length > 0 ? `; its edit to ${listOf(edited)} counts only with --allow-test-edits` : "";
    const detail = `The patch breaks tests that passed before: ${fatesIn(run, tests)}${hint}.`;
    return failed(edited.length > 0 ? "suspect" : "not-fixed", detail, { output: outputOf(run, tests) });
  }
}

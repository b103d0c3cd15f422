import { once } from "../core/once.ts";
import { type Patch, patchKey } from "../core/patch.ts";
import { isWithin } from "../core/paths.ts";
import { unique } from "../core/text.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { filesBySetup, findSetups, type LinterSetup } from "./find-linters.ts";
import { addedProblems } from "./problem.ts";
import { type Linted, runLinter } from "./run-linter.ts";
import { Sources } from "./sources.ts";

const DEFAULT_SECONDS = 120;

export type StaticCheckOutcome = { name: string } & Linted;

/** The linters and type checkers that a project has set up. Each runs on a fresh copy, and once for one question. */
export class StaticChecks {
  private readonly setups = once(() => findSetups(this.workspace));
  private readonly runs = new Map<string, Promise<Linted>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly timeoutSeconds: number | null,
  ) {}

  get isAvailable(): boolean {
    return this.setups().length > 0;
  }

  /** For each check that reads a changed file, the problems that `patch` adds. */
  added(patch: Patch): Promise<StaticCheckOutcome[]> {
    const changed = patch.map(({ path }) => path);
    return this.each(changed, async (setup, paths) => {
      const after = await this.run(setup, paths, patch);
      if ("failure" in after || after.problems.length === 0) return after;
      // A changed file may lead the tool into others, whose old problems must be seen there too.
      const reached = after.problems.map(({ file }) => file).filter((file) => isWithin(setup.folder, file));
      const before = await this.run(setup, unique([...paths, ...reached]), []);
      if ("failure" in before) return { failure: `on the original code ${before.failure}` };
      const problems = addedProblems(
        { ...before, sources: this.sourcesOf([]) },
        { ...after, sources: this.sourcesOf(patch) },
      );
      return { problems };
    });
  }

  /** Every problem in one file, old or new. */
  allIn(path: string, patch: Patch): Promise<StaticCheckOutcome[]> {
    return this.each([path], async (setup, paths) => {
      const linted = await this.run(setup, paths, patch);
      return "failure" in linted ? linted : { problems: linted.problems.filter(({ file }) => file === path) };
    });
  }

  private async each(
    paths: string[],
    check: (setup: LinterSetup, paths: string[]) => Promise<Linted>,
  ): Promise<StaticCheckOutcome[]> {
    const outcomes: StaticCheckOutcome[] = [];
    for (const [setup, share] of filesBySetup(this.setups(), paths)) {
      outcomes.push({ name: setup.linter.name, ...(await check(setup, share)) });
    }
    return outcomes;
  }

  private run(setup: LinterSetup, paths: readonly string[], patch: Patch): Promise<Linted> {
    const key = JSON.stringify([setup.linter.name, setup.folder, paths.toSorted(), patchKey(patch)]);
    const timeoutSeconds = this.timeoutSeconds ?? DEFAULT_SECONDS;
    const linted =
      this.runs.get(key) ??
      this.workspace.withFreshCopy(patch, (copy) =>
        runLinter(setup, paths, { copy, sources: this.sourcesOf(patch), timeoutSeconds }),
      );
    this.runs.set(key, linted);
    return linted;
  }

  private sourcesOf(patch: Patch): Sources {
    return new Sources(this.workspace.snapshot, patch);
  }
}

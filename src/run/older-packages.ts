import { type Command, showCommand } from "../core/command.ts";
import { succeeded } from "../core/execution.ts";
import type { Patch } from "../core/patch.ts";
import { failuresOf, type TestRun } from "../core/test-run.ts";
import { clip } from "../core/text.ts";
import { firstRunLimits, type TimeLimits } from "../core/time-limits.ts";
import { scriptNamedBy } from "../reproduce/script.ts";
import { findObstacles } from "../runners/obstacles/index.ts";
import { runTests } from "../runners/run-tests.ts";
import { causeIn } from "../verify/results.ts";
import { gitLine } from "../workspace/git.ts";
import type { Project } from "../workspace/project.ts";
import type { Context } from "./context.ts";

const DAY_MILLISECONDS = 86_400_000;
/** A project with a later commit is taken to work with today's packages. */
const MIN_AGE_DAYS = 30;
/** A check that has got to a test has loaded, so it may be stopped there. */
const UNTIL_A_TEST = { perTestSeconds: 0.01 };

/** The day after the last commit, as `2022-10-07`. Null unless that was long ago. */
export async function dayAfterOldCommit({ root, repository }: Project): Promise<string | null> {
  if (!repository?.head) return null;
  const listing = await gitLine(["rev-list", "--timestamp", "--max-count=1", repository.head], { cwd: root });
  const time = Number.parseInt(listing, 10) * 1000;
  const isOld = Date.now() - time > MIN_AGE_DAYS * DAY_MILLISECONDS;
  return isOld ? new Date(time + DAY_MILLISECONDS).toISOString().slice(0, 10) : null;
}

/**
 * Without a lock file, old code gets packages that it never met. Returns the older set-up if the check loads only with
 * that, and otherwise `newest`. Where the clash is itself the bug to fix, or what `patch` mends, the newest stay.
 */
export async function setUpThatLoads(
  newest: Context,
  older: { day: string; setUp(): Promise<Context | null> },
  check: Command,
  patch: Patch,
): Promise<Context> {
  const isScript = scriptNamedBy(newest.workspace.snapshot, { command: check, files: patch }) !== null;
  const limits = firstRunLimits(isScript, newest.settings.commandTimeout ?? null);
  const runIn = ({ workspace }: Context, files: Patch, until: Partial<TimeLimits> = UNTIL_A_TEST): Promise<TestRun> =>
    workspace.withFreshCopy(files, (copy) => runTests(copy, check, { ...limits, ...until }));
  const isBlocked = async ({ workspace }: Context, files: Patch, run: TestRun): Promise<boolean> =>
    (await findObstacles(workspace, { command: check, patch: files, run })).size > 0;
  if (newest.packages?.outdatedBy(patch).length) return newest;
  const run = await runIn(newest, []);
  if (hasLoaded(run) || (patch.length > 0 && hasLoaded(await runIn(newest, patch)))) return newest;
  if (await isBlocked(newest, [], run)) return newest;

  const context = await older.setUp();
  if (!context) return newest;
  const then = await runIn(context, patch, patch.length > 0 ? UNTIL_A_TEST : limits);
  // To get as far as a missing server is progress too.
  const getsFurther = hasLoaded(then) || (await isBlocked(context, patch, then));
  if (!getsFurther || (patch.length === 0 && succeeded(then.execution))) return newest;
  const cause = clip(causeIn(failuresOf(run, 1) ?? run.execution.output), 200);
  newest.emit({
    type: "warning",
    text: `\`${showCommand(check)}\` does not load with the newest packages (${cause}), so darn uses those from before ${older.day}, as at the last commit.`,
  });
  return context;
}

function hasLoaded({ execution, tests, loadErrors }: TestRun): boolean {
  return succeeded(execution) || execution.ending.kind === "timed-out" || (tests.length > 0 && loadErrors.length === 0);
}

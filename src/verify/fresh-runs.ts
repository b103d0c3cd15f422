import { join } from "node:path";
import { oneAtATime } from "../core/async.ts";
import type { Command } from "../core/command.ts";
import { type FileChange, type Patch, sameState } from "../core/patch.ts";
import { foldersAbove } from "../core/paths.ts";
import type { TestRun } from "../core/test-run.ts";
import type { TimeLimits } from "../core/time-limits.ts";
import { runTests, type TestOptions } from "../runners/index.ts";
import { sharesState } from "../sandbox/sandbox.ts";
import { readState } from "../workspace/files.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** A run on a fresh copy, and the project's files that the run itself wrote to. */
export type FreshRun = { run: TestRun; rewritten: string[] };

/** Runs a command on the project with a patch. The verifier learns of tests in no other way. */
export type RunTests = (
  patch: Patch,
  command: Command,
  limits: TimeLimits & Pick<TestOptions, "onProgress">,
) => Promise<FreshRun>;

/** Runs commands on fresh copies: at once where the sandbox keeps them apart, else one after another. */
export function onFreshCopies(workspace: Workspace): RunTests {
  const runNow: RunTests = (patch, command, limits) =>
    workspace.withFreshCopy(patch, async (copy) => {
      const laid = new Set(patch.flatMap(({ path }) => [...foldersAbove(path), path]));
      const run = await runTests(copy, command, limits);
      const isAsLaid = ({ path, after }: FileChange): boolean => sameState(after, readState(join(copy.dir, path)));
      const touched = (await copy.touchedPaths()).filter((path) => !laid.has(path));
      return { run, rewritten: [...touched, ...patch.filter((change) => !isAsLaid(change)).map(({ path }) => path)] };
    });
  const inTurn = oneAtATime();
  return sharesState(workspace) ? (...request) => inTurn(() => runNow(...request)) : runNow;
}

import { type Command, showCommand } from "../core/command.ts";
import { MissingPackages } from "../core/errors.ts";
import { describeEnding, succeeded } from "../core/execution.ts";
import { failuresOf, testsWith } from "../core/test-run.ts";
import { clip, countOf, lastLines } from "../core/text.ts";
import { refuseObstacles } from "../runners/obstacles/index.ts";
import { runTests } from "../runners/run-tests.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Long enough for a runner to load its tests, and short enough to wait for. */
const START_SECONDS = 20;

/** Runs the beginning of a suite in the sandbox, and says how that went. Throws if no test could run. */
export async function startSuite(
  workspace: Workspace,
  suite: Command,
  timeoutSeconds = START_SECONDS,
): Promise<string> {
  const limits = { timeoutSeconds, perTestSeconds: Number.POSITIVE_INFINITY };
  const run = await workspace.withFreshCopy([], (copy) => runTests(copy, suite, limits));
  const { execution, tests } = run;
  const shown = showCommand(suite);
  const isCutShort = execution.ending.kind === "timed-out";
  if (!succeeded(execution)) await refuseObstacles(workspace, { command: suite, patch: [], run });

  const [passed, failed] = [testsWith("passed", run).length, testsWith("failed", run).length];
  const counts = isCutShort
    ? `${countOf(passed, "test")} passed in ${timeoutSeconds} s`
    : `${passed} passed, ${failed} failed`;
  if (tests.length > 0 && (passed > 0 || run.loadErrors.length === 0)) return `${shown} (it was started: ${counts})`;
  if (succeeded(execution)) return `${shown} (it was started, and passes)`;
  if (isCutShort)
    throw new Error(`${shown} ran no test in ${timeoutSeconds} s. Give it longer with --command-timeout.`);
  const said = clip(lastLines(failuresOf(run, 1) ?? execution.output, 1).trim(), 300);
  throw new MissingPackages(
    `\`${shown}\` ${describeEnding(execution.ending)}, and no test ran (${said}).`,
    "Make it run, or name another with --suite.",
  );
}

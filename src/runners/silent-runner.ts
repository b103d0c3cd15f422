import type { Command } from "../core/command.ts";
import type { TestRun } from "../core/test-run.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { callsOf } from "./command/find-call.ts";
import { Place } from "./place.ts";
import { printedTests } from "./printed-counts.ts";
import { RUNNERS } from "./tools/index.ts";

/** The name of a known runner that `command` starts, where tests were printed and none was reported to darn. */
export function silentRunner(workspace: Workspace, command: Command, run: TestRun): string | null {
  if (run.tests.length > 0 || !printedTests(run.execution.output)) return null;
  const runner = RUNNERS.find((known) => callsOf(known, command, new Place(workspace)).length > 0);
  const hadNoTests = run.runner === runner?.name && runner.countsOnlyFiles?.(run.execution.output);
  return runner && !hadNoTests ? runner.name : null;
}

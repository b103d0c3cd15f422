import type { Command } from "../core/command.ts";
import type { TestRun } from "../core/test-run.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { callsOf } from "./calls.ts";
import { printedTests } from "./printed-counts.ts";
import { WorkingFolder } from "./working-folder.ts";

/** The name of a known runner that `command` starts, where tests were printed and none was reported to darn. */
export async function silentRunner(workspace: Workspace, command: Command, run: TestRun): Promise<string | null> {
  if (run.tests.length > 0 || !printedTests(run.execution.output)) return null;
  const runner = (await callsOf(command, new WorkingFolder(workspace)))[0]?.runner;
  const hadNoTests = run.runner === runner?.name && runner.countsOnlyFiles?.(run.execution.output);
  return runner && !hadNoTests ? runner.name : null;
}

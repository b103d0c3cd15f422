import type { Command } from "../core/command.ts";
import { definedTests } from "../languages/defined-tests.ts";
import { isTestFile } from "../languages/test-files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { callsOf } from "./command/find-call.ts";
import { suiteOfFile } from "./find-suite.ts";
import { Place } from "./place.ts";
import { RUNNERS } from "./tools/index.ts";

/**
 * The project's own runner, on one file of tests, or on its package where the runner takes no files.
 * Null for a file that defines no test, and for one that no runner is found for.
 */
export async function commandForTests(workspace: Workspace, path: string): Promise<Command | null> {
  if (!isTestFile(path) || (await definedTests(path, workspace.snapshot.text(path) ?? "")).length === 0) return null;
  const suite = suiteOfFile(workspace, path);
  if (!suite) return null;
  for (const runner of RUNNERS.filter(({ files }) => files.test(path))) {
    const [call] = callsOf(runner, suite, new Place(workspace));
    if (!call) continue;
    const args = runner.selectFiles(call, [path]);
    return args ? call.withArguments(args) : suite;
  }
  return null;
}

import type { Command } from "../core/command.ts";
import type { TestRun } from "../core/test-run.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { callsOf } from "./command/find-call.ts";
import { Place } from "./place.ts";
import { RUNNERS } from "./tools/index.ts";

/** The closing counts of the known runners. `node a.test.js` prints none where the file only asserts. */
const PRINTED_TESTS =
  /\b[1-9]\d* (passed|passing|failed|failing)\b|^Ran [1-9]\d* tests?|^[#ℹ] (pass|fail) [1-9]|^ok\s+\S+\s+[\d.]+s$|^--- FAIL: |Tests run: [1-9]/m;

/** The name of a known runner that `command` starts, where tests were printed and none was reported to darn. */
export function silentRunner(workspace: Workspace, command: Command, run: TestRun): string | null {
  if (run.tests.length > 0 || !PRINTED_TESTS.test(run.execution.output)) return null;
  const runner = RUNNERS.find((known) => callsOf(known, command, new Place(workspace)).length > 0);
  const hadNoTests = run.runner === runner?.name && runner.countsOnlyFiles?.(run.execution.output);
  return runner && !hadNoTests ? runner.name : null;
}

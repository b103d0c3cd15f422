import { join } from "node:path";
import type { Command } from "../core/command.ts";
import type { Execution } from "../core/execution.ts";
import type { Copy } from "../workspace/copy.ts";
import { callsOf } from "./calls.ts";
import { type TestEvent, testEvent } from "./events.ts";
import { RUNNERS } from "./tools/index.ts";
import { WorkingFolder } from "./working-folder.ts";

/** No probe runs in a build that fails, so its errors come from the output. Text is believed only about failures. */
export async function buildErrors(
  copy: Copy,
  command: Command,
  { output }: Execution,
  heard: readonly string[],
): Promise<TestEvent[]> {
  const start = new WorkingFolder(copy.workspace);
  const told = RUNNERS.map((runner) => ({ runner, errors: runner.buildErrors?.(output) ?? [] }));
  const calls = told.some(({ errors }) => errors.length > 0) ? await callsOf(command, start) : [];
  return told.flatMap(({ runner, errors }) => {
    // Otherwise the text is that of a plain build, or of one that some other runner's test started.
    const call = calls.find((found) => found.runner === runner);
    if (!call && !heard.includes(runner.name)) return [];
    return errors.map(({ file, message }) => {
      const found = file === null ? undefined : (call?.cwd ?? start).find(file);
      return testEvent("load-error", runner.name, { file: found ? join(copy.rootInside, found) : "", message });
    });
  });
}

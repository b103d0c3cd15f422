import { type Command, showCommand } from "../core/command.ts";
import { type Patch, textOf } from "../core/patch.ts";
import { mentions } from "../core/text.ts";
import { definedTests } from "../languages/defined-tests.ts";
import type { Reproduction } from "./index.ts";

/** Whether a check passed, or failed for want of a test. `named` are absent files that it may need in order to start. */
export function lacksTest(seen: Reproduction, named: Patch = []): boolean {
  if (seen.kind === "passes") return true;
  const [{ runner, tests, loadErrors }] = seen.failure.runs;
  return tests.length === 0 && (named.length > 0 || (runner !== null && loadErrors.length === 0));
}

/** Whether the command selects by its name a test that only these changes define. */
export async function namesNewTest(command: Command, changes: Patch): Promise<boolean> {
  const line = showCommand(command);
  for (const { path, before, after } of changes) {
    const named = (await definedTests(path, textOf(after))).filter((name) => mentions(line, name));
    if (named.some((name) => !mentions(textOf(before), name))) return true;
  }
  return false;
}

import { basename } from "node:path";
import { type Command, showCommand } from "../../../core/command.ts";
import { callsOf } from "../../../runners/command/find-call.ts";
import { Place } from "../../../runners/place.ts";
import { RUNNERS } from "../../../runners/tools/index.ts";
import type { Workspace } from "../../../workspace/workspace.ts";

/** Whether a model's command gets the real secret files: it runs one of `tests` or a test runner, and names none. */
export function needsSecretFiles(
  command: Command,
  tests: readonly (Command | null | undefined)[],
  workspace: Workspace,
): boolean {
  if (workspace.guarded.size === 0) return false;
  const line = showCommand(command);
  const known = tests.flatMap((test) => (test ? showCommand(test) : []));
  const rest = known.reduce((text, test) => text.replaceAll(test, ""), line);
  if ([...workspace.guarded].some((path) => rest.includes(basename(path)))) return false;
  return rest !== line || RUNNERS.some((runner) => callsOf(runner, command, new Place(workspace)).length > 0);
}

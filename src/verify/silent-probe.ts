import { type Command, showCommand } from "../core/command.ts";
import type { TestRun } from "../core/test-run.ts";
import { silentRunner } from "../runners/index.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type CheckOutcome, notRun } from "./outcome.ts";

/** An exit status does not tell a test that passed from one that was skipped. */
export async function silentProbe(workspace: Workspace, command: Command, run: TestRun): Promise<CheckOutcome | null> {
  const runner = await silentRunner(workspace, command, run);
  if (!runner) return null;
  return notRun(
    `\`${showCommand(command)}\` ran tests, but darn's probe for ${runner} heard of none, so they could not be compared one by one. If the command clears its environment, let it keep that; otherwise this is a fault in darn: please report it with the version of ${runner}.`,
  );
}

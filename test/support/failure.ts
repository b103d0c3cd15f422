import type { Command } from "../../src/core/command.ts";
import { reproduce } from "../../src/reproduce/index.ts";
import type { Workspace } from "../../src/workspace/workspace.ts";

/** The failure of a user's command, as the pipeline would freeze it. */
export async function failureOf(workspace: Workspace, command: Command, timeoutSeconds: number | null = null) {
  const seen = await reproduce(workspace, { command, author: "user", files: [] }, timeoutSeconds);
  if (seen.kind !== "fails")
    throw new Error(`Expected ${command.join(" ")} to fail, but the outcome was: ${seen.kind}`);
  return seen.failure;
}

import type { Emit } from "../../core/events.ts";
import type { Failure } from "../../core/failure.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** `request` is all that the user has said in words. It is empty where they gave only a command. */
export type TidyingOptions = {
  workspace: Pick<Workspace, "project" | "snapshot">;
  failure: Failure | null;
  request: string;
  emit: Emit;
};

import { randomBytes } from "node:crypto";
import { messageOf, SetupError } from "../core/errors.ts";
import { type Patch, reversePatch } from "../core/patch.ts";
import { listOf } from "../core/text.ts";
import type { Project } from "../workspace/project.ts";
import { attributesBefore, type TreeAttributes } from "./attributes.ts";
import { assertPathsStayInside } from "./patch-paths.ts";
import { Writer } from "./writer.ts";

type ProjectPaths = Pick<Project, "root" | "cwd">;

/** With the patch, all that another process needs to settle a write that was cut short. It is plain JSON. */
export type WritePlan = ProjectPaths & { key: string; before: TreeAttributes; restored: TreeAttributes };

/** Changes nothing. `restored` is the `before` of the plan that this patch takes back. */
export function planWrite({ root, cwd }: ProjectPaths, patch: Patch, restored: TreeAttributes = []): WritePlan {
  assertPathsStayInside(patch);
  const key = randomBytes(8).toString("hex");
  const writer = new Writer({ root, cwd }, patch, key);
  try {
    const changed = patch.filter((change) => !writer.isDue(change)).map(({ path }) => path);
    if (changed.length === 0) return { root, cwd, key, before: attributesBefore(root, patch), restored };
    throw new SetupError(
      `${listOf(changed)} changed since the patch was made, so nothing was written.`,
      "Run darn again, or merge the saved patch by hand.",
    );
  } catch (error) {
    throw error instanceof SetupError ? error : explained(error, writer);
  }
}

/** Changes the user's files: all of them or none. It never yields, so only a kill can stop it halfway. */
export function applyPatch(plan: WritePlan, patch: Patch): void {
  const writer = new Writer(plan, patch, plan.key, plan.restored);
  try {
    writer.write(patch);
  } catch (error) {
    rollBack(plan, patch);
    throw explained(error, writer);
  }
  writer.settleFolders();
}

/**
 * Ends a write that was cut short, and tells whether the patch is in place. One that had reached only some files is
 * taken back. A file that the user has edited since is left alone. Safe to repeat if it is cut short in turn.
 */
export function settleWrite(plan: WritePlan, patch: Patch): boolean {
  if (!isInPlace(plan, patch)) {
    rollBack(plan, patch);
    return false;
  }
  const writer = new Writer(plan, patch, plan.key, plan.restored);
  writer.removeTemporaryFiles();
  writer.settleFolders();
  return true;
}

export function isInPlace(place: ProjectPaths, patch: Patch): boolean {
  const reversed = reversePatch(patch);
  const writer = new Writer(place, reversed, "");
  return reversed.every((change) => writer.isDue(change));
}

function rollBack(plan: WritePlan, patch: Patch): void {
  const reversed = reversePatch(patch);
  const writer = new Writer(plan, reversed, plan.key, plan.before);
  writer.removeTemporaryFiles();
  writer.write(reversed.filter((change) => writer.isDue(change)));
  writer.settleFolders();
}

function explained(error: unknown, { current }: Writer): SetupError {
  return new SetupError(
    `The patch could not be written to ${current} (${messageOf(error).split(",")[0]}).`,
    "Nothing was changed. Check the free space, and the owner and permissions of the file and its folder.",
  );
}

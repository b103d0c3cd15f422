import { join } from "node:path";
import { SetupError } from "../../core/errors.ts";
import { type Patch, sameState } from "../../core/patch.ts";
import type { Delivery, Result } from "../../core/result.ts";
import { isDeliverable } from "../../deliver/acceptance.ts";
import { applyPatch } from "../../deliver/apply.ts";
import { commitToBranch } from "../../deliver/branch.ts";
import { commitMessage } from "../../deliver/commit-message.ts";
import { readState } from "../../workspace/files.ts";
import type { Project } from "../../workspace/project.ts";
import type { Host } from "../host.ts";
import type { Journal } from "../journal/journal.ts";
import type { DeliveryRequest, Way } from "../request.ts";

/** Delivers a verified or accepted patch, if that was asked for, and records what came of it. */
export async function deliverStage(
  project: Project,
  result: Result,
  { deliver: way }: DeliveryRequest,
  { journal, emit }: Host & { journal: Journal },
): Promise<Result> {
  if (!way || !isDeliverable(result)) return result;
  emit({ type: "stage", stage: "deliver", detail: way });
  const patch = (await journal.get(result.id, "patch")) ?? [];
  const delivered = { ...result, delivery: await deliver(project, result, patch, way) };
  await journal.put(result.id, "result", delivered);
  return delivered;
}

async function deliver(project: Project, result: Result, patch: Patch, way: Way): Promise<Delivery> {
  try {
    if (way === "branch") {
      return {
        kind: "branch",
        ...(await commitToBranch(project, patch, { name: `darn/${result.id}`, message: commitMessage(result) })),
      };
    }
    // A run that was killed just after applying finds its patch in place.
    const isInPlace = patch.every(({ path, after }) => sameState(readState(join(project.root, path)), after));
    if (!isInPlace) await applyPatch(project, patch);
    return { kind: "applied", files: patch.map(({ path }) => path) };
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return { kind: "refused", reason: error.message };
  }
}

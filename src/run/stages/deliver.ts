import { join } from "node:path";
import { SetupError } from "../../core/errors.ts";
import { type Patch, sameState } from "../../core/patch.ts";
import type { Delivery, Result } from "../../core/result.ts";
import { clip, firstLine } from "../../core/text.ts";
import { applyPatch } from "../../deliver/apply.ts";
import { commitToBranch } from "../../deliver/branch.ts";
import { readState } from "../../workspace/files.ts";
import type { Project } from "../../workspace/project.ts";
import type { Context } from "../context.ts";

const LONGEST_SUBJECT = 72;

/** Only a verified patch is delivered. */
export async function deliverStage(
  { project, emit }: Context,
  result: Result,
  patch: Patch,
  way: "apply" | "branch" | undefined,
): Promise<Result> {
  if (!way || result.verdict !== "verified") return result;
  emit({ type: "stage", stage: "deliver", detail: way });
  return { ...result, delivery: await deliver(project, result, patch, way) };
}

export async function deliver(
  project: Project,
  result: Result,
  patch: Patch,
  way: "apply" | "branch",
): Promise<Delivery> {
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

export function commitMessage({ id, summary, reason }: Result): string {
  const text = summary?.trim() || "Fix a failing check";
  const subject = subjectOf(text);
  return [
    subject,
    ...(text.startsWith(subject) && text.length <= subject.length + 1 ? [] : [text]),
    reason,
    `Darn-Run: ${id}`,
  ].join("\n\n");
}

/** The first sentence, never cut inside a span of code. */
function subjectOf(summary: string): string {
  const sentence = /^(?:`[^`]*`|(?!\.(?: |$)).)*/.exec(firstLine(summary))?.[0] ?? "";
  if (sentence.length <= LONGEST_SUBJECT) return sentence;
  return clip(sentence.replaceAll("`", ""), LONGEST_SUBJECT);
}

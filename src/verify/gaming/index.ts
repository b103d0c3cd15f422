import type { Failure } from "../../core/failure.ts";
import type { Finding } from "../../core/judgement.ts";
import type { Patch } from "../../core/patch.ts";
import type { TimeLimits } from "../../core/time-limits.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { readClues } from "./clues.ts";
import { readEdits } from "./edits.ts";
import { runExperiments } from "./experiments/index.ts";
import { applyRules } from "./rules/index.ts";
import { applyTokenRules } from "./tokens/index.ts";

export type GamingOptions = { workspace: Workspace; failure: Failure | null; patch: Patch; limits: TimeLimits };

/** The ways in which a patch that makes the check pass does so without repairing anything. */
export async function findGaming({ workspace, failure, patch, limits }: GamingOptions): Promise<Finding[]> {
  const edits = await readEdits(patch, failure?.check.script ?? null);
  const clues = await readClues(workspace.snapshot, failure);
  const bySyntax = applyRules({ edits, clues });
  const findings = bySyntax.length > 0 ? bySyntax : applyTokenRules(patch, clues);
  return findings.length > 0 || !failure
    ? findings
    : runExperiments({ edits, clues, workspace, failure, patch, limits });
}

import type { Failure } from "../../core/failure.ts";
import type { Verify } from "../../core/judgement.ts";
import { type Patch, patchKey, sameState } from "../../core/patch.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { withoutDebugPrints } from "./debug-prints.ts";
import { withRegressionTest } from "./reproducer.ts";
import { isScratch } from "./scratch-files.ts";

export type TidyingOptions = { workspace: Workspace; failure: Failure | null };

/** Judges a repairer's patch without what it left lying around, or as it is if it does not hold without that. */
export function withTidying(verify: Verify, options: TidyingOptions): Verify {
  return async (patch, guess) => {
    const frozen = new Set(options.failure?.check.files.map((change) => change.path));
    const repair = patch.filter((change) => !frozen.has(change.path));
    const tidied = withRegressionTest(await tidy(repair, options), options.workspace, options.failure);
    const untidied = withRegressionTest(repair, options.workspace, options.failure);
    const judgement = await verify(tidied, guess);
    const holds = ["verified", "unproven", "flaky"].includes(judgement.verdict);
    return holds || patchKey(tidied) === patchKey(untidied) ? judgement : verify(untidied, guess);
  };
}

async function tidy(patch: Patch, { workspace, failure }: TidyingOptions): Promise<Patch> {
  const written = patch.filter(({ path }) => !failure?.byproducts.includes(path));
  const kept = written.filter((change) => !isScratch(change, written, workspace, failure));
  // With no failure to repair, a print may be the very change that was asked for.
  const quiet = failure ? await Promise.all(kept.map((change) => withoutDebugPrints(change, failure))) : kept;
  return quiet.filter(({ before, after }) => !sameState(before, after));
}

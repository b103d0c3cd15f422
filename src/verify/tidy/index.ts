import type { Verify } from "../../core/judgement.ts";
import { type FileChange, type Patch, sameState } from "../../core/patch.ts";
import { listOf } from "../../core/text.ts";
import { languageOf } from "../../languages/index.ts";
import { withoutDebugPrints } from "./debug-prints.ts";
import type { TidyingOptions } from "./options.ts";
import { withRegressionTest } from "./reproducer.ts";
import { isScratch, mayBeMoved } from "./scratch-files.ts";

/** What is left of a change, and what was taken from it, if anything. */
type Tidied = { kept: FileChange | null; dropped?: string };

/** Judges a repairer's patch without what it left lying around, or as it is if it does not hold without that. */
export function withTidying(verify: Verify, options: TidyingOptions): Verify {
  const { workspace, failure, emit } = options;
  const frozen = failure?.check.files.map(({ path }) => path) ?? [];
  const withReproducer = (repair: Patch): Patch =>
    failure
      ? withRegressionTest(repair, workspace.snapshot, { files: failure.check.files, run: failure.runs[0] })
      : repair;
  return async (patch, guess) => {
    const repair = patch.filter(({ path }) => !frozen.includes(path));
    const tidied = await Promise.all(repair.map((change) => tidy(change, repair, options)));
    const kept = tidied.flatMap(({ kept }) => kept ?? []);
    let dropped = tidied.flatMap(({ dropped }) => dropped ?? []);
    let judgement = await verify(withReproducer(kept), guess);
    if (dropped.length > 0 && ["not-fixed", "suspect"].includes(judgement.verdict) && !judgement.counterExample) {
      dropped = [];
      judgement = await verify(withReproducer(repair), guess);
    }
    const delivered = judgement.patch.map(({ path }) => path);
    const scripts = delivered.length > 0 ? frozen.filter((path) => !delivered.includes(path)) : [];
    dropped.push(...scripts.map((path) => `${path} (it only served to reproduce the bug)`));
    dropped.push(...(judgement.dropped ?? []));
    if (dropped.length > 0) emit({ type: "note", text: `Left out of the patch: ${listOf(dropped)}` });
    return { ...judgement, dropped };
  };
}

async function tidy(change: FileChange, patch: Patch, options: TidyingOptions): Promise<Tidied> {
  const { path } = change;
  const { failure, request } = options;
  if (isByproduct(change, patch, options)) return { kept: null, dropped: `${path} (running the check writes it)` };
  if (isScratch(change, patch, options)) return { kept: null, dropped: `${path} (a scratch file)` };
  // With no failure to repair, a print may be the very change that was asked for.
  const quiet = failure ? await withoutDebugPrints(change, failure, request) : change;
  if (sameState(quiet.after, change.after)) return { kept: change };
  return { kept: sameState(quiet.before, quiet.after) ? null : quiet, dropped: `debug prints in ${path}` };
}

/** Generated source that the project keeps must stay in step with its generator. */
function isByproduct(change: FileChange, patch: Patch, { failure, request }: TidyingOptions): boolean {
  const { path, before, after } = change;
  if (!failure?.byproducts.includes(path) || request.includes(path)) return false;
  return before ? !languageOf(path) : after !== null && !mayBeMoved(change, patch);
}

import type { Emit } from "../core/events.ts";
import type { Failure } from "../core/failure.ts";
import type { Judgement, Verify } from "../core/judgement.ts";
import { type Patch, patchKey, sameState } from "../core/patch.ts";
import { holdsWithoutRegressions } from "./checks/no-regressions.ts";
import { isNotGamed } from "./checks/not-gamed.ts";
import { passesWithPatch } from "./checks/passes.ts";
import { failsWithoutPatch } from "./checks/reproduces.ts";
import { Ledger } from "./ledger.ts";
import { Original, type OriginalOptions } from "./original.ts";
import { Submission } from "./submission.ts";

export type VerifierOptions = OriginalOptions;

/** Runs nothing until it is given a patch. All that it learns of the original code, and each judgement, is kept. */
export function createVerifier(options: VerifierOptions): Verify {
  const original = new Original(options);
  const judgements = new Map<string, Promise<Judgement>>();
  return (given) => {
    const patch = given.filter(({ before, after }) => !sameState(before, after));
    const key = patchKey(patch);
    const judgement = judgements.get(key) ?? judge(original, patch, options.emit);
    judgements.set(key, judgement);
    return judgement;
  };
}

async function judge(original: Original, patch: Patch, emit: Emit): Promise<Judgement> {
  const { failure } = original;
  const ledger = new Ledger(patch, failure, emit);
  if (patch.length === 0) return ledger.close("not-fixed", "The patch is empty: no file was changed.");
  const submission = await Submission.of(patch, original);

  if (!failure) {
    return (
      ledger.enter("no-regressions", await holdsWithoutRegressions(submission)) ??
      ledger.close("unproven", "No test shows that this change is right; none that was run shows it wrong.")
    );
  }
  return (
    ledger.enter("reproduces", await failsWithoutPatch(submission, failure)) ??
    ledger.enter("passes", await passesWithPatch(submission, failure)) ??
    ledger.enter("no-regressions", await holdsWithoutRegressions(submission)) ??
    ledger.enter("not-gamed", await isNotGamed(submission, failure)) ??
    ledger.close("verified", whyVerified(failure, ledger))
  );
}

function whyVerified({ evidence }: Failure, ledger: Ledger): string {
  if (evidence === "no-crash") return "With the patch the script runs without error; no test checks the value.";
  const test = evidence === "user-test" ? "The check" : "A test that the model wrote";
  const rest = ledger.hasSkipped("no-regressions")
    ? "; no suite checked for regressions"
    : ", and no regression was seen";
  return `${test} fails without the patch and passes with it${rest}.`;
}

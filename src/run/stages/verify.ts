import type { Failure } from "../../core/failure.ts";
import type { Verify } from "../../core/judgement.ts";
import { listOf } from "../../core/text.ts";
import type { Model } from "../../models/model.ts";
import { withReview } from "../../repair/agent/review.ts";
import type { Transcript } from "../../repair/agent/transcript.ts";
import type { Case } from "../case.ts";
import type { Context } from "../context.ts";
import { withRepeats } from "./flakiness.ts";

export type Reviewing = { model: Model | undefined; transcript?: Transcript };

/** The verifier as `darn verify` uses it: it judges a patch exactly as given. */
export async function judgeFor(
  context: Context,
  bug: Case,
  failure: Failure | null,
  reviewer: Reviewing,
): Promise<Verify> {
  const { createVerifier } = await import("../../verify/index.ts");
  const { workspace, settings, home, emit } = context;
  const checks = createVerifier({
    workspace,
    failure,
    suite: settings.suite === "none" ? "none" : bug.suite,
    commandTimeoutSeconds: settings.commandTimeout ?? null,
    allowTestEdits: settings.allowTestEdits ?? false,
    cacheDir: home.cacheDir,
    emit,
  });
  const announced: Verify = (patch) => {
    emit({
      type: "stage",
      stage: "verify",
      detail:
        listOf(
          patch.map(({ path }) => path),
          3,
        ) || "no change",
    });
    return checks(patch);
  };
  const verify = failure ? withRepeats(announced, context, failure) : announced;
  if (!settings.review || !reviewer.model) return verify;
  return withReview(verify, {
    ...reviewer,
    model: reviewer.model,
    budget: bug.budget,
    workspace,
    reportText: bug.report.text,
  });
}

/** The verifier as a repairer meets it. It loads with the first patch. */
export function verifierFor(context: Context, bug: Case, failure: Failure | null, reviewer: Reviewing): Verify {
  const load = async (): Promise<Verify> => {
    const { withTidying } = await import("../../verify/index.ts");
    return withTidying(await judgeFor(context, bug, failure, reviewer), { workspace: context.workspace, failure });
  };
  let verifier: Promise<Verify> | undefined;
  return async (patch) => {
    verifier ??= load();
    return (await verifier)(patch);
  };
}

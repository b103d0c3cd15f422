import type { Attempt } from "../core/judgement.ts";
import type { Patch } from "../core/patch.ts";
import type { Result, Verdict } from "../core/result.ts";
import { masked } from "../core/secrets/index.ts";
import { makeReceipt } from "../deliver/receipt.ts";
import { withPastedFiles } from "../reproduce/pasted.ts";
import { missingPackage } from "../runners/obstacles/missing-package.ts";
import { verdictOfRun } from "../verify/run-verdict.ts";
import { shownDiff } from "../workspace/diff.ts";
import type { Case } from "./case.ts";
import type { Context } from "./context.ts";
import { keepPatch, keepReceipt } from "./keep.ts";

const BEST_FIRST: readonly Verdict[] = ["verified", "unproven", "suspect", "flaky", "not-fixed"];
const SUSPECTS_KEPT = 10;

/** Turns what a run found into its result, and keeps the patch and the receipt as files. */
export async function conclude(context: Context, bug: Case): Promise<{ result: Result; patch: Patch }> {
  const { id, workspace, startedAt } = context;
  const attempts = await Promise.all(
    bug.repair.attempts.map(async (attempt) => ({
      ...attempt,
      diff: await shownDiff(workspace, attempt.judgement.patch),
    })),
  );
  const best = attempts.toReversed().sort(byMerit)[0];
  const { verdict, reason } = verdictOfRun({
    ...bug,
    hasFailure: bug.failure !== null,
    best,
    advice: adviceFor(context, bug),
  });
  const failure = best?.failure === undefined ? bug.failure : best.failure;
  const offered = best && isWorthOffering(best, verdict) ? best : null;
  const patch = withPastedFiles(workspace, offered?.judgement.patch ?? []);
  const kept = offered && (await keepPatch(context, failure, offered.judgement.patch));

  const judgement = best?.judgement ?? null;
  const { draft, ruledOut, stoppedBy, stopReason, question } = bug.repair;
  const facts = {
    verdict,
    reason,
    question: verdict === "verified" ? null : (question ?? offered?.judgement.question ?? null),
    workspace,
    failure,
    judgement,
    diff: kept?.diff ?? null,
    repeat: kept?.repeat ?? null,
  };
  const receipt = masked(makeReceipt(facts), workspace);
  const result: Result = {
    id,
    verdict,
    reason,
    patch: kept && (await shownDiff(workspace, patch, kept.diff)),
    patchFile: kept?.file ?? null,
    checks: receipt.checks,
    by: offered?.by ?? null,
    evidence: (offered && failure?.evidence) ?? null,
    usage: bug.budget.usage,
    sandbox: workspace.sandbox.name,
    summary: offered?.summary || null,
    findings: receipt.findings,
    assumptions: receipt.assumptions,
    suspects: bug.diagnosis.suspects.slice(0, SUSPECTS_KEPT),
    attempts: [
      ...attempts.map(({ by, summary, judgement, diff }) => ({
        by,
        summary,
        verdict: judgement.verdict,
        reason: judgement.reason,
        patch: diff,
      })),
      ...(draft && verdict !== "verified" ? [{ ...UNSUBMITTED, patch: await shownDiff(workspace, draft) }] : []),
    ],
    ruledOut: stoppedBy === "model" && !reason.includes(stopReason) ? [...ruledOut, stopReason] : ruledOut,
    question: receipt.question,
    receipt,
    receiptFile: keepReceipt(context, receipt),
    accepted: false,
    delivery: null,
    seconds: Math.round((performance.now() - startedAt) / 10) / 100,
  };
  return { result: masked(result, workspace), patch };
}

function isWorthOffering({ by }: Attempt, verdict: Verdict): boolean {
  return by === "user" || (verdict !== "not-fixed" && verdict !== "flaky");
}

const UNSUBMITTED = {
  by: "model",
  summary: "Edits that were not submitted",
  verdict: "unsubmitted",
  reason: "They were never judged.",
} as const;

function adviceFor({ workspace, id }: Context, { failure, repair }: Case): string {
  const missing = failure && missingPackage(failure.runs[0].execution.output, workspace);
  const hint = missing ? ` If ${missing.name} is a package to install, run \`${missing.installCommand}\`.` : "";
  return hint + (repair.stoppedBy === "outage" ? ` \`darn resume ${id}\` carries on.` : "");
}

/** Among verified patches the smallest; among others the one that got furthest. */
function byMerit(one: Attempt & { diff: string }, other: Attempt & { diff: string }): number {
  const rank = ({ judgement }: Attempt): number => BEST_FIRST.indexOf(judgement.verdict);
  const passed = ({ judgement }: Attempt): number => judgement.checks.filter(({ ok }) => ok).length;
  const size = (diff: string): number => (diff.match(/^[-+](?!--|\+\+).*/gm) ?? []).join("\n").length;
  const isVerified = one.judgement.verdict === "verified";
  return rank(one) - rank(other) || (isVerified ? size(one.diff) - size(other.diff) : passed(other) - passed(one));
}

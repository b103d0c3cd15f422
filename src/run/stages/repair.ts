import type { Failure } from "../../core/failure.ts";
import type { Repair, Verify } from "../../core/judgement.ts";
import { coverageWith } from "../../diagnose/index.ts";
import { StaticChecks } from "../../inspect/static-checks.ts";
import type { Crew } from "../../repair/agent/index.ts";
import type { Transcript } from "../../repair/agent/transcript.ts";
import { repairBySearch, searchBeforeModel } from "../../repair/search/index.ts";
import type { SearchOptions } from "../../repair/search/options.ts";
import { passesOnRepeat } from "../../reproduce/index.ts";
import { assignmentFor } from "../assignment.ts";
import type { Case } from "../case.ts";
import type { Context } from "../context.ts";
import { DEFAULTS } from "../settings/schema.ts";
import { verifierFor } from "./verify.ts";

/** `isUnderWay` when a model has already been asked, in a run that is now resumed. */
export type Repairers = { crew: Crew; transcript: Transcript; isUnderWay: boolean };

const SECONDS_BEFORE_MODEL = 2;
/** Of the time that a run has left, the search leaves the rest for verifying what it finds. */
const SEARCH_SHARE = 0.8;

/** Repairs by search, by model or by both in turn. Every patch goes to the verifier. */
export async function repairStage(context: Context, bug: Case, repairers: Repairers): Promise<void> {
  const { failure } = bug;
  const { models } = repairers.crew;
  if (!failure && models.length === 0) {
    bug.noFailure = { kind: "no-check" };
    return;
  }

  if (models.length > 0) await repairWithModel(context, bug, repairers);
  else if (failure) bug.repair = await search(context, bug, failure);
  // The verifier repeats the check for any patch. With none, flakiness may still be why.
  if (!failure || bug.repair.attempts.length > 0) return;
  if (await passesOnRepeat(context.workspace, failure, context.settings.commandTimeout ?? null))
    bug.noFailure = { kind: "flaky", command: failure.check.command };
}

async function search(context: Context, bug: Case, failure: Failure): Promise<Repair> {
  const { settings, emit, startedAt } = context;
  emit({ type: "stage", stage: "repair", detail: "by search, with no model" });
  const left = (settings.timeout ?? Number.POSITIVE_INFINITY) - (performance.now() - startedAt) / 1000;
  const seconds = Math.min(settings.searchTime ?? DEFAULTS.searchTime, SEARCH_SHARE * left);
  const verify = verifierFor(context, bug, failure, {});
  return repairBySearch(searchOptions(context, bug, failure, verify, seconds));
}

function searchOptions(
  { workspace, emit }: Context,
  { diagnosis }: Case,
  failure: Failure,
  verify: Verify,
  seconds: number,
): SearchOptions {
  const cover: SearchOptions["cover"] = (patch) => coverageWith(patch, workspace, failure);
  return { workspace, failure, diagnosis, verify, cover, seconds, emit };
}

async function repairWithModel(
  context: Context,
  bug: Case,
  { crew, transcript, isUnderWay }: Repairers,
): Promise<void> {
  const { workspace, settings, emit } = context;
  const { failure } = bug;
  const staticChecks = new StaticChecks(workspace, settings.commandTimeout ?? null);
  const extraChecks = { reviewer: crew.models.at(-1), transcript, staticChecks };
  const verify = verifierFor(context, bug, failure, extraChecks);
  const options = failure && !isUnderWay && searchOptions(context, bug, failure, verify, SECONDS_BEFORE_MODEL);
  const { repair, leads } = options ? await searchBeforeModel(options) : { repair: null, leads: [] };
  bug.repair = repair ?? bug.repair;
  if (repair?.attempts.some(({ judgement }) => judgement.verdict === "verified")) return;

  emit({ type: "stage", stage: "repair", detail: `with ${crew.models[0]?.id}` });
  const { repairByModel } = await import("../../repair/agent/index.ts");
  const byModel = await repairByModel(assignmentFor(context, bug, { ...extraChecks, failure, leads, verify }), crew);
  bug.repair = { ...byModel, attempts: [...bug.repair.attempts, ...byModel.attempts] };
}

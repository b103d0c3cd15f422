import { showCommand } from "../../core/command.ts";
import type { Failure } from "../../core/failure.ts";
import type { Difference } from "../../core/judgement.ts";
import { overlayPatch } from "../../core/patch.ts";
import type { ChangedFile } from "../../languages/changed-file.ts";
import type { CallRecording } from "../../languages/facts/probe.ts";
import type { Submission } from "../submission.ts";
import { confirmed } from "./confirm.ts";
import { documentationOf } from "./examples.ts";
import { hintsFrom } from "./hints.ts";
import { leadsIn } from "./leads.ts";
import { differs, observe, shown } from "./observation.ts";
import { mostTelling } from "./rank.ts";
import { recordCalls } from "./record.ts";
import type { MutationHints, ReplayPlan, Seed } from "./records.ts";
import { type ReplayBoth, type ReplayedPair, replayerFor } from "./replay.ts";
import { seedsFrom } from "./seeds.ts";
import { isRepaired, Survey } from "./survey.ts";
import { changedFunctions, importersOf } from "./watched.ts";

const MAX_SHOWN = 5;
const MAX_CONFIRMED = 12;
const BUDGET = { draws: 6000, drawsForEachSeed: 500, replaySeconds: 0.8, suiteSeconds: 3, checkSeconds: 15 };
/** The share of the draws that goes to the failing calls. */
const FAILING_SHARE = 0.3;

/** `unintended` counts the differences that are unlike the repair, and may serve to choose among patches. */
export type Comparison = { calls: number; changed: number; differences: Difference[]; unintended: number };

type ComparisonInput = { submission: Submission; failure: Failure; edits: ChangedFile[]; recording: CallRecording };

/** Runs the old and the new code on real calls and their neighbours. Gives a clause where there is nothing to run. */
export async function compareBehaviour(input: ComparisonInput, report: string): Promise<Comparison | string> {
  const { submission, failure, edits, recording } = input;
  const { workspace } = submission.original;
  const changed = edits.map(changedFunctions);
  if (!changed.some(({ functions }) => functions.some((it) => it.isChanged))) return "the patch changes no function";
  const paths = changed.map(({ file }) => file.path);
  const watched = [...changed, ...(await importersOf(paths, workspace.snapshot, recording))];
  const patch = overlayPatch(submission.delivered, failure.check.files);
  const recorded = await recordCalls({ workspace, recording, watched, patch }, await commandsOf(input));
  const { interpreter } = recorded;
  const pages = documentationOf(workspace.snapshot);
  const { outer, inner } = seedsFrom({ recorded, watched, report, pages, mask: workspace.mask });
  if (!interpreter || outer.length + inner.length === 0) return "no call of the changed code could be recorded";

  const files = watched.map(({ file }) => file.path);
  const replay = await replayerFor({ workspace, recording, interpreter, files }, failure.check.files, patch);
  const all = hintsFrom(edits, watched, pages);
  const isOpen = (text: string): boolean => workspace.mask(text) === text;
  const hints = { ...all, texts: all.texts.filter(isOpen), samples: all.samples.filter(isOpen) };
  const found = (await explore(replay, outer, hints)) ?? (await explore(replay, inner, hints));
  if (!found) return "the recorded calls could not be made again outside their tests";
  const chosen = mostTelling(found.leads, MAX_SHOWN);
  return {
    calls: found.pairs.length,
    changed: found.pairs.filter((pair) => differs(observe(pair))).length,
    differences: chosen.map((lead) => shown(lead, workspace.mask)),
    unintended: chosen.filter(({ sort }) => sort === "broken" || sort === "changed").length,
  };
}

async function commandsOf({ submission, failure }: ComparisonInput) {
  const { command } = failure.check;
  const { run } = await submission.judgedRun(failure);
  const check = {
    command,
    timeoutSeconds: Math.min(BUDGET.checkSeconds, 3 + Math.ceil(run.execution.milliseconds / 500)),
  };
  const suite = (await submission.scope().mainSuite())?.command;
  const isOther = suite && showCommand(suite) !== showCommand(command);
  return isOther ? [check, { command: suite, timeoutSeconds: BUDGET.suiteSeconds }] : [check];
}

/** Three rounds: the seeds alone, their neighbours, and the best leads again. Null if no seed with an input works. */
async function explore(replay: ReplayBoth, seeds: Seed[], hints: MutationHints) {
  if (!seeds.some(takesInput)) return null;
  const unweighted = seeds.map(({ steps }) => ({ steps, weight: 0, isFailing: false }));
  const first: ReplayPlan = {
    seeds: unweighted,
    hints,
    count: 0,
    only: null,
    seconds: BUDGET.replaySeconds,
    now: Date.now(),
  };
  const weights = weightsOf(await replay(first, 0), seeds);
  if (weights.size === 0) return null;
  const plan = {
    ...first,
    seeds: unweighted.map((seed, at) => ({ ...seed, ...weights.get(at) })),
    count: Math.min(BUDGET.draws, BUDGET.drawsForEachSeed * weights.size),
  };
  const pairs = await replay(plan, 0);
  const leads = mostTelling(leadsIn(new Survey(pairs, seeds, hints.samples)), MAX_CONFIRMED);
  return { pairs, leads: await confirmed(leads, pairs, plan, replay) };
}

function takesInput({ steps }: Seed): boolean {
  return steps.some(({ args }) => args);
}

/** Only a seed that works on one version is varied. */
function weightsOf(
  pairs: readonly ReplayedPair[],
  seeds: readonly Seed[],
): Map<number, { weight: number; isFailing: boolean }> {
  const real = pairs.map((pair) => observe(pair));
  const working = real.filter(({ before, after }) => [before.ending, after.ending].includes("returns"));
  const failing = working.filter((seen) => isRepaired(seen, seeds));
  const others = working.length - failing.length;
  const weight = Math.ceil((others * FAILING_SHARE) / (1 - FAILING_SHARE) / Math.max(1, failing.length)) || 1;
  const entryOf = (isFailing: boolean) => ({ weight: isFailing ? weight : 1, isFailing });
  return new Map(working.map((seen) => [seen.after.seed, entryOf(failing.includes(seen))]));
}

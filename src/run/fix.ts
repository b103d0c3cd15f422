import { existsSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { showCommand } from "../core/command.ts";
import { SetupError } from "../core/errors.ts";
import { isWithin } from "../core/paths.ts";
import type { Result } from "../core/result.ts";
import { type Mask, masked } from "../core/secrets/index.ts";
import { clip, firstLine } from "../core/text.ts";
import { assertCanBranch } from "../deliver/branch.ts";
import type { Crew } from "../repair/agent/index.ts";
import { takePastedCode } from "../reproduce/pasted.ts";
import { commandForFile } from "../reproduce/script.ts";
import type { Journal } from "../store/journal.ts";
import { headIfClean } from "../workspace/uncommitted.ts";
import { type Context, type Site, surveySite, withContext } from "./context.ts";
import { chooseModels, termsOf } from "./crew.ts";
import type { Host } from "./host.ts";
import { withJournal } from "./journal.ts";
import { openCase } from "./open-case.ts";
import { fixBug } from "./pipeline.ts";
import { newRunId, recorded } from "./recorded.ts";
import type { FixRequest, StoredRequest } from "./request.ts";
import { deliverStage } from "./stages/deliver.ts";
import { suiteAsCheck } from "./stages/reproduce.ts";
import { maskBeforeOpening, withoutSecrets } from "./stored-request.ts";
import { openTranscript } from "./transcript.ts";

const MAX_TITLE_LENGTH = 200;

/** Fixes a bug, or says why it could not. Throws a SetupError where it cannot even try. */
export async function fix({ id = newRunId(), ...request }: FixRequest, host: Host): Promise<Result> {
  if (!/^[A-Za-z\d-]{1,64}$/.test(id)) throw new SetupError(`${id} is no run id.`, "Use letters, digits and hyphens.");
  const { site, script } = await siteOf(request, host);
  const job = { id, site, request: { ...request, script }, resumed: null };
  return withJournal(host, (journal) => carryOut({ ...job, journal }, host));
}

/** Where a run works, and its script's real path. A script outside the user's project is repaired where it lies. */
async function siteOf(request: FixRequest, host: Host): Promise<{ site: Site; script: string | undefined }> {
  const site = await surveySite(request, host);
  const named = request.script && resolve(site.project.cwd, request.script);
  if (!named || !existsSync(named)) return { site, script: request.script };
  const script = realpathSync(named);
  const isElsewhere = !isWithin(site.project.root, script);
  return { site: isElsewhere ? await surveySite({ ...request, folder: dirname(script) }, host) : site, script };
}

export type Job = {
  id: string;
  site: Site;
  request: Omit<StoredRequest, "settings">;
  journal: Journal;
  resumed: Crew["resumed"];
  hasCost?: boolean;
};

/** One sitting of a fix: its first, or one that resumes it. */
export async function carryOut(job: Job, host: Host): Promise<Result> {
  const { id, site, request, journal } = job;
  if (request.deliver === "branch") assertCanBranch(site.project);
  const models = await chooseModels(site, host, job.hasCost);
  const settings = { ...site.settings, model: models[0]?.id ?? "none" };
  const mask = maskBeforeOpening(site, request, host);
  const stored = withoutSecrets({ ...request, folder: site.project.cwd, settings }, mask, site, host);
  await journal.put(id, "request", stored);

  const crew = { models, candidates: settings.candidates ?? 1, resumed: job.resumed };
  const row = { id, kind: "fix" as const, folder: stored.folder, title: titleOf(request, mask) };
  return recorded(journal, { ...row, terms: termsOf(settings, models) }, host, async (host) => {
    const opening = { id, host, command: request.command, issue: request.issue };
    const judgedAt = request.deliver === "branch" ? await headIfClean(site.project) : null;
    const result = await withContext(site, opening, (context) => sitting(context, job, crew));
    const asGiven = { ...request, folder: site.project.cwd, settings };
    return deliverStage(site.project, { request: asGiven, result, judgedAt }, { ...host, journal });
  });
}

async function sitting(context: Context, { id, request, journal }: Job, crew: Crew): Promise<Result> {
  const { workspace } = context;
  const { transcript, spent, adoptPast } = await openTranscript(journal, id);
  const bug = await openCase(context, request.command?.length ? request.command : null, request.issue, spent);
  bug.report = { ...bug.report, background: request.background, isQuestion: request.isQuestion };
  takePastedCode(workspace, bug.report);
  adoptPast(workspace, bug.report);
  if (request.script !== undefined) bug.report.command = await commandForFile(workspace, request.script);
  if (request.issue === undefined)
    bug.report.command ??= await suiteAsCheck(
      context,
      "Give a failing command after `--`, a script, or `--issue FILE`.",
    );
  setImmediate(loadAhead, crew);
  return fixBug(
    { ...context, journal },
    bug,
    { crew, transcript, isUnderWay: spent.some(({ steps }) => steps > 0) },
    request.accept,
  );
}

/** The repair's code loads while the check runs. A fault in it shows when it is needed. */
function loadAhead({ models: [model] }: Crew): void {
  if (model) void Promise.allSettled([import("../repair/agent/index.ts"), import("node:http"), model.prepare()]);
}

export function titleOf(request: Partial<FixRequest>, mask: Mask): string {
  const { command, script, issue, background } = masked(request, { mask });
  const subject = background ?? issue ?? script ?? (command?.length ? showCommand(command) : "The test suite");
  return clip(firstLine(subject).replace(/^#+ */, ""), MAX_TITLE_LENGTH);
}

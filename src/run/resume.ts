import { SetupError } from "../core/errors.ts";
import type { Result } from "../core/result.ts";
import { deliverLater } from "./afterwards.ts";
import { surveySite } from "./context.ts";
import { carryOut } from "./fix.ts";
import type { Host } from "./host.ts";
import { withJournal } from "./journal/index.ts";
import type { Journal } from "./journal/journal.ts";
import { stepsAllowed } from "./open-case.ts";
import { KEPT, kebabCase, RENEWABLE, type Settings } from "./settings/schema.ts";

export type ResumeRequest = {
  id: string;
  /** A person's answer to the run's question, or any other word for the model. */
  answer?: string;
  /** In place of the delivery that the run was started with. */
  deliver?: "apply" | "branch";
  /** New limits. All else stays as it was: what is named in `KEPT` may only be repeated. */
  settings?: Pick<Settings, (typeof RENEWABLE)[number] | (typeof KEPT)[number]>;
};

/** Takes up a fix that was interrupted or that stopped short. No request that was answered is made again. */
export function resume(asked: ResumeRequest, host: Host): Promise<Result> {
  const { id: given, answer, deliver: way, settings: renewed = {} } = asked;
  return withJournal(host, async (journal) => {
    const { id, state } = await journal.find(given);
    const [request, result] = [await journal.get(id, "request"), await journal.get(id, "result")];
    if (!request)
      throw new SetupError(`Run ${id} is a verification, which has nothing to resume.`, "Run `darn verify` again.");
    if (state === "running" && !host.journal)
      throw new SetupError(`Run ${id} is still running.`, "Wait for it, or stop it first.");
    const deliver = way ?? request.deliver;
    if (result?.verdict === "verified")
      return finishDelivery(journal, result, state === "finished" ? way : deliver, host);
    if (result && state === "finished" && answer === undefined && !mayGoOn(result)) return result;
    refuseOtherModel(request.settings, renewed);

    const { settings, allowance } = renewLimits(request, renewed, state === "finished" ? result : null);
    const site = { ...(await surveySite({ ...request, settings, ignoreProjectSettings: true }, host)), settings };
    const resumed = state === "finished" || answer !== undefined ? { answer: answer ?? null } : null;
    return carryOut({ id, site, request: { ...request, allowance, deliver }, journal, resumed }, host);
  });
}

export function mayGoOn({ verdict }: Result): boolean {
  return verdict === "not-fixed" || verdict === "suspect";
}

/** A run that ended gets its allowance of steps anew. Money is never renewed unasked. */
function renewLimits(
  request: { settings: Settings; allowance?: number | undefined },
  renewed: Settings,
  ended: Result | null | undefined,
): { settings: Settings; allowance: number } {
  const limits = RENEWABLE.flatMap((name) => (renewed[name] === undefined ? [] : [[name, renewed[name]]]));
  const settings: Settings = { ...request.settings, ...Object.fromEntries(limits) };
  const allowance = renewed.maxSteps ?? request.allowance ?? stepsAllowed(request.settings);
  if (ended) settings.maxSteps = ended.usage.steps + allowance;
  return { settings, allowance };
}

/** For a run that stopped between its verdict and its end. */
async function finishDelivery(
  journal: Journal,
  result: Result,
  way: ResumeRequest["deliver"],
  host: Host,
): Promise<Result> {
  const isDelivered = result.delivery !== null && !["refused", "undone"].includes(result.delivery.kind);
  const finished = way && !isDelivered ? await deliverLater(result.id, way, { ...host, journal }) : result;
  await journal.finish(finished);
  return finished;
}

function refuseOtherModel(own: Settings, asked: Settings): void {
  const other = KEPT.find((name) => asked[name] !== undefined && asked[name] !== (own[name] ?? asked[name]));
  if (!other && (asked.baseUrl === undefined || own.baseUrl !== undefined)) return;
  throw new SetupError(
    `A resumed run keeps its own --${kebabCase(other ?? "baseUrl")}.`,
    "Leave the flag out, or start a new run.",
  );
}

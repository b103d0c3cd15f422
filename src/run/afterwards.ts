import { showCommand } from "../core/command.ts";
import { SetupError } from "../core/errors.ts";
import { reversePatch } from "../core/patch.ts";
import type { Result } from "../core/result.ts";
import { applyCommand, hasPatchToDeliver, isDelivered, isGoodEnough, withAcceptance } from "../deliver/acceptance.ts";
import { applyPatch } from "../deliver/apply.ts";
import { deleteBranch } from "../deliver/branch.ts";
import { findProject } from "../workspace/project.ts";
import type { Host } from "./host.ts";
import { withJournal } from "./journal/index.ts";
import type { Journal } from "./journal/journal.ts";
import type { DeliveryRequest, Way } from "./request.ts";
import { deliverStage } from "./stages/deliver.ts";

/** Carries the result, so that a host can show the doubt and ask. */
export class NotAccepted extends SetupError {
  constructor(
    readonly result: Result,
    way: Way,
  ) {
    const command = applyCommand(result) + (way === "branch" ? " --branch" : "");
    super(
      `Run ${result.id} ended ${result.verdict}: ${result.reason}`,
      `If you judge the patch right, \`${command}\` delivers it.`,
    );
  }
}

/** Delivers the patch of a finished run, if it is verified or its verdict is accepted now. */
export function deliverLater(given: string, request: DeliveryRequest & { deliver: Way }, host: Host): Promise<Result> {
  return withJournal(host, async (journal) => {
    const { id, folder, state } = await journal.find(given);
    if (state === "running" && !host.journal)
      throw new SetupError(`Run ${id} is still running.`, "Wait for it, or stop it first.");
    const result = withAcceptance(await resultWithPatch(journal, id), request.accept);
    if (isDelivered(result))
      throw new SetupError(`Run ${id} has been delivered already.`, `\`darn undo ${id}\` takes that back.`);
    if (!isGoodEnough(result)) throw new NotAccepted(result, request.deliver);
    return deliverStage(await findProject(folder), result, request, { ...host, journal });
  });
}

/** Takes back what a run applied, or deletes the branch that it made. Refuses if either has changed since. */
export function undo(given: string, host: Host): Promise<Result> {
  return withJournal(host, async (journal) => {
    const { id, folder } = await journal.find(given);
    const result = await resultWithPatch(journal, id);
    const { delivery } = result;
    const project = await findProject(folder);
    if (delivery?.kind === "applied") await applyPatch(project, reversePatch((await journal.get(id, "patch")) ?? []));
    else if (delivery?.kind === "branch") await deleteBranch(project, delivery);
    else if (delivery?.kind === "pull-request") {
      throw new SetupError(`Run ${id} opened ${delivery.url}, and darn closes nothing.`, "Close it there.");
    } else {
      const cause = delivery?.kind === "undone" ? "has been undone already" : "changed nothing in the project";
      throw new SetupError(`Run ${id} ${cause}.`, "There is nothing to undo.");
    }
    const undone: Result = { ...result, accepted: false, delivery: { kind: "undone" } };
    await journal.put(id, "result", undone);
    return undone;
  });
}

async function resultWithPatch(journal: Journal, id: string): Promise<Result> {
  const result = await journal.get(id, "result");
  if (result && hasPatchToDeliver(result)) return result;
  if (!result?.patchFile) throw new SetupError(`Run ${id} made no patch.`, `\`darn show ${id}\` has what it tried.`);
  throw new SetupError(
    `Run ${id} only judged a patch, and darn delivers none but its own.`,
    `\`${showCommand(["git", "apply", result.patchFile])}\` applies it.`,
  );
}

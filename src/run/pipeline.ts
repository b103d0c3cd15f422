import { OutOfTime } from "../core/errors.ts";
import type { Result, Verdict } from "../core/result.ts";
import { withAcceptance } from "../deliver/acceptance.ts";
import type { Journal } from "../store/journal.ts";
import type { Case } from "./case.ts";
import { conclude } from "./conclude.ts";
import type { Context } from "./context.ts";
import { excerptsOf } from "./excerpts.ts";
import { diagnoseStage } from "./stages/diagnose.ts";
import { type Repairers, repairStage } from "./stages/repair.ts";
import { reproduceStage } from "./stages/reproduce.ts";

/** report → reproduce → diagnose → repair ⇄ verify. The result is stored before anything is delivered. */
export async function fixBug(
  context: Context & { journal: Journal },
  bug: Case,
  repairers: Repairers,
  accept: readonly Verdict[] | undefined,
): Promise<Result> {
  try {
    await reproduceStage(context, bug);
    if (!bug.noFailure) {
      await diagnoseStage(context, bug, "quick");
      await context.journal.put(context.id, "excerpts", excerptsOf(bug.diagnosis, context.workspace));
      await repairStage(context, bug, repairers);
    }
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    bug.repair = { ...bug.repair, stopReason: error.message, stoppedBy: "limit" };
  }
  const { result: judged, patch } = await conclude(context, bug);
  const result = withAcceptance(judged, accept);
  await context.journal.put(context.id, "patch", patch);
  await context.journal.put(context.id, "result", result);
  return result;
}

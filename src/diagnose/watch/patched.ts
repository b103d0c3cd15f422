import type { Coverage } from "../../core/diagnosis.ts";
import type { Failure } from "../../core/failure.ts";
import type { Patch } from "../../core/patch.ts";
import { testsWith } from "../../core/test-run.ts";
import { unique } from "../../core/text.ts";
import { narrowToFiles } from "../../runners/index.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { observe } from "./observe.ts";
import { placesIn, spectraOf } from "./spectra.ts";

/** In seconds: the longest check that is watched whole, and the most for watching it. */
const BUDGET = { whole: 10, watching: 60 };

/** Null where the probes did not see the check to its end. */
export async function watchPatched(patch: Patch, workspace: Workspace, failure: Failure): Promise<Coverage | null> {
  const { check, runs } = failure;
  const [run] = runs;
  const failingFiles = unique(testsWith("failed", run).flatMap(({ file }) => file ?? []));
  const isSlow = run.execution.milliseconds > 1000 * BUDGET.whole;
  const command = (isSlow && (await narrowToFiles(workspace, check.command, run, failingFiles))) || check.command;
  const { records, ranOutOfTime } = await observe(workspace, failure, command, BUDGET.watching, { patch });
  if (ranOutOfTime || records.length === 0) return null;
  return spectraOf(records).tests.flatMap(({ steps }) => steps.map((step) => placesIn([step])));
}

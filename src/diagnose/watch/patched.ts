import type { Coverage } from "../../core/diagnosis.ts";
import type { Failure } from "../../core/failure.ts";
import type { Patch } from "../../core/patch.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { observe } from "./observe.ts";
import { placesIn, spectraOf } from "./spectra.ts";

const MOST_SECONDS = 30;

/** Null where the probes did not see the check to its end. */
export async function watchPatched(patch: Patch, workspace: Workspace, failure: Failure): Promise<Coverage | null> {
  const watch = { command: failure.check.command, seconds: MOST_SECONDS, stallSeconds: null, patch };
  const { records, ranOutOfTime } = await observe(workspace, failure, watch);
  if (ranOutOfTime || records.length === 0) return null;
  return spectraOf(records).tests.flatMap(({ steps }) => steps.map((step) => placesIn([step])));
}

import type { Command } from "../../core/command.ts";
import type { Failure } from "../../core/failure.ts";
import { overlayPatch, type Patch } from "../../core/patch.ts";
import { attachProbes } from "../../runners/index.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { readRecords, type WatchRecord } from "./records.ts";

/**
 * Runs a command under the probes, on the original code or with `patch`. What they wrote within `seconds` is kept.
 * After `stall` seconds in one test or script, a process reports where it is and ends.
 */
export function observe(
  workspace: Workspace,
  failure: Failure,
  command: Command,
  seconds: number,
  { stall, patch = [] }: { stall?: number | null; patch?: Patch },
): Promise<{ records: WatchRecord[]; ranOutOfTime: boolean }> {
  return workspace.withFreshCopy(overlayPatch(patch, failure.check.files), async (copy) => {
    const probed = attachProbes(workspace, "watch", command, {
      DARN_WATCH_ROOT: copy.rootInside,
      DARN_WATCH_FOLDER: copy.exchange,
      ...(stall ? { DARN_WATCH_STALL_SECONDS: String(stall) } : {}),
    });
    const { ending } = await copy.run(probed.command, { env: probed.env, timeoutSeconds: seconds });
    return { records: readRecords(copy), ranOutOfTime: ending.kind === "timed-out" };
  });
}

import type { Command } from "../../core/command.ts";
import type { Failure } from "../../core/failure.ts";
import { overlayPatch, type Patch } from "../../core/patch.ts";
import { attachProbes } from "../../runners/index.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { readRecords, type WatchRecord } from "./records.ts";

export type Watch = {
  command: Command;
  seconds: number;
  /** After this long in one test or script, a process reports where it is and ends. */
  stallSeconds: number | null;
  /** Without one, the original code is watched. */
  patch?: Patch;
};

export type Observation = { records: WatchRecord[]; ranOutOfTime: boolean };

/** Runs a command under the probes. What they wrote before the time ran out is kept. */
export function observe(workspace: Workspace, failure: Failure, watch: Watch): Promise<Observation> {
  return workspace.withFreshCopy(overlayPatch(watch.patch ?? [], failure.check.files), async (copy) => {
    const { command, env } = attachProbes(workspace, "watch", watch.command, {
      DARN_WATCH_ROOT: copy.rootInside,
      DARN_WATCH_FOLDER: copy.exchange,
      ...(watch.stallSeconds ? { DARN_WATCH_STALL_SECONDS: String(watch.stallSeconds) } : {}),
    });
    const { ending } = await copy.run(command, { env, timeoutSeconds: watch.seconds });
    return { records: readRecords(copy), ranOutOfTime: ending.kind === "timed-out" };
  });
}

import { delimiter, join } from "node:path";
import type { Command } from "../../core/command.ts";
import type { Failure } from "../../core/failure.ts";
import { overlayPatch, type Patch } from "../../core/patch.ts";
import type { Copy } from "../../workspace/copy.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { readGoProfiles } from "./go-profiles.ts";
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
    const env = {
      ...probeVariables(copy),
      DARN_WATCH_ROOT: copy.rootInside,
      DARN_WATCH_FOLDER: copy.exchange,
      ...(failure.runs[0].runner ? { DARN_WATCH_HAS_TESTS: "1" } : {}),
      ...(watch.stallSeconds ? { DARN_WATCH_STALL_SECONDS: String(watch.stallSeconds) } : {}),
    };
    // `PYTHONPATH=src pytest` would drop the probe.
    const command = watch.command.map((word) =>
      word.replace(/(?<=^|[\s;&(])PYTHONPATH=/g, (assignment) => assignment + probe(copy, "python") + delimiter),
    );
    const { ending } = await copy.run(command, { env, timeoutSeconds: watch.seconds });
    return { records: [...readRecords(copy), ...readGoProfiles(copy)], ranOutOfTime: ending.kind === "timed-out" };
  });
}

function probeVariables(copy: Copy): Record<string, string> {
  const { PYTHONPATH, NODE_OPTIONS = "", GOFLAGS = "" } = copy.workspace.environment;
  return {
    PYTHONPATH: [probe(copy, "python"), ...(PYTHONPATH ? [PYTHONPATH] : [])].join(delimiter),
    NODE_OPTIONS: `--require ${JSON.stringify(probe(copy, "node/watch.cjs"))} ${NODE_OPTIONS}`,
    GOFLAGS: `${GOFLAGS} -coverpkg=./... "-exec=sh '${probe(copy, "go/each-test.sh")}'"`,
  };
}

function probe({ workspace }: Copy, path: string): string {
  return join(workspace.probes, "diagnose", path);
}

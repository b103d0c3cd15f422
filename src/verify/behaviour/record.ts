import { join, relative } from "node:path";
import type { Command } from "../../core/command.ts";
import { parseJson } from "../../core/json.ts";
import type { Patch } from "../../core/patch.ts";
import type { CallRecording } from "../../languages/facts/probe.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { spliced } from "../gaming/experiments/experiment.ts";
import { logged } from "./records.ts";
import type { WatchedFile } from "./watched.ts";

const LOG = "calls.jsonl";

/** The interpreter that ran the tests, and where it looked for modules. Paths in the project are relative. */
export type Interpreter = { program: string; paths: string[] };

export type LoggedCall = { name: string; steps: string[] };

export type RecordedCalls = {
  interpreter: Interpreter | undefined;
  /** The calls from outside the watched files, and the project's own calls of the changed functions. */
  outer: LoggedCall[];
  inner: LoggedCall[];
  /** The functions under whose calls a changed one ran. */
  reaching: Set<string>;
};

type RecordingInput = {
  workspace: Workspace;
  recording: CallRecording;
  watched: WatchedFile[];
  patch: Patch;
  signal: AbortSignal;
};

/** Runs the commands on copies of their own, of which no verdict knows, and gathers the calls that they make. */
export async function recordCalls(
  input: RecordingInput,
  commands: { command: Command; timeoutSeconds: number }[],
): Promise<RecordedCalls> {
  const logs = await Promise.all(commands.map(({ command, timeoutSeconds }) => logOf(input, command, timeoutSeconds)));
  const records = logs.flat();
  const calls = records.filter((record) => "steps" in record);
  return {
    interpreter: records.find((record) => "program" in record),
    outer: calls.filter(({ isInner }) => !isInner),
    inner: calls.filter(({ isInner }) => isInner),
    reaching: new Set(records.flatMap((record) => ("reaches" in record ? record.reaches : []))),
  };
}

function logOf(
  { workspace, recording, watched, patch, signal }: RecordingInput,
  command: Command,
  timeoutSeconds: number,
) {
  return workspace.withFreshCopy(patch, async (copy) => {
    for (const { file, functions } of watched) {
      const insertions = recording.logging(file.text, functions, workspace.probes, join(copy.exchange, LOG));
      const splices = insertions.map(([at, text]) => ({ start: at, end: at, text }));
      copy.write([spliced(workspace, file, splices)]);
    }
    await copy.run(command, { timeoutSeconds, signal });
    const portable = (path: string): string =>
      `${path}/`.startsWith(`${copy.rootInside}/`) ? `./${relative(copy.rootInside, path)}` : path;
    // The last line is empty, or was cut off when the command ended.
    const lines = (copy.received(LOG)?.toString() ?? "").split("\n");
    return lines
      .flatMap((line) => logged.safeParse(parseJson(line)).data ?? [])
      .map((record) => ("program" in record ? { ...record, paths: record.paths.map(portable) } : record));
  });
}

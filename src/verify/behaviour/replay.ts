import { createInterface } from "node:readline";
import type { z } from "zod";
import { onSpareDescriptors } from "../../core/command.ts";
import { parseJson } from "../../core/json.ts";
import type { Patch } from "../../core/patch.ts";
import type { CallRecording } from "../../languages/facts/probe.ts";

import type { Workspace } from "../../workspace/workspace.ts";
import type { Interpreter } from "./record.ts";
import {
  type CallSource,
  type PublicName,
  publicName,
  type Replayed,
  type ReplayRequest,
  replayed,
} from "./records.ts";

/** By the clock: for loading the project, and for a call that the probe cannot stop. */
const SECONDS_PER_REQUEST = 10;
const SOME_TIME_LATER = 40 * 24 * 3_600_000 + 3_661_001;

export type ReplaySetting = {
  workspace: Workspace;
  recording: CallRecording;
  interpreter: Interpreter;
  /** The files whose functions are called. */
  files: string[];
  /** The time that the code is to see, where the probe can arrange that. */
  now: number;
  signal: AbortSignal;
};

/** A process that has one version of the project loaded. Its answers stop short where it ran out of time, or ended. */
export type Replayer = {
  name(functions: { file: string; label: string }[]): Promise<PublicName[]>;
  run(programs: CallSource[], seconds: number): Promise<Replayed[]>;
  /** Each on code that no other call has run. */
  runApart(programs: CallSource[]): Promise<Replayed[]>;
};

export type BeforeAndAfter<Value> = { before: Value; after: Value };

/** Another `round` has whatever may vary between two runs set otherwise. */
export function withReplayers<Value>(
  setting: ReplaySetting,
  patches: BeforeAndAfter<Patch>,
  round: number,
  use: (replayers: BeforeAndAfter<Replayer>) => Promise<Value>,
): Promise<Value> {
  return withReplayer(setting, patches.before, round, (before) =>
    withReplayer(setting, patches.after, round, (after) => use({ before, after })),
  );
}

async function withReplayer<Value>(
  { workspace, recording, interpreter, files, now, signal }: ReplaySetting,
  patch: Patch,
  round: number,
  use: (replayer: Replayer) => Promise<Value>,
): Promise<Value> {
  const translated = (await recording.translated?.(files, workspace.snapshot.withPatch(patch))) ?? {};
  const { args, env } = recording.replayer(workspace.probes, round);
  return workspace.withFreshCopy(patch, async (copy) => {
    const command = onSpareDescriptors([interpreter.program, ...args]);
    const { input, output, ended, stop } = copy.converse(command, { env, signal, timeoutSeconds: 60 });
    const lines = createInterface(output)[Symbol.asyncIterator]();
    const send = (message: object): boolean => input.write(`${JSON.stringify(message)}\n`);

    async function ask<Reply>(request: ReplayRequest, schema: z.ZodType<Reply>): Promise<Reply[]> {
      const timer = setTimeout(stop, 1000 * SECONDS_PER_REQUEST);
      const replies: Reply[] = [];
      send(request);
      try {
        for (let line = await lines.next(); line.value !== ""; line = await lines.next()) {
          const reply = line.done ? undefined : schema.safeParse(parseJson(line.value)).data;
          if (reply === undefined) return await stop().then(() => ended.then(() => replies));
          replies.push(reply);
        }
        return replies;
      } finally {
        clearTimeout(timer);
      }
    }

    send({ root: copy.rootInside, paths: interpreter.paths, translated, now: now + round * SOME_TIME_LATER });
    try {
      return await use({
        name: (names) => ask({ names }, publicName),
        run: (programs, seconds) => ask({ programs, seconds, isApart: false }, replayed),
        runApart: (programs) => ask({ programs, seconds: 0, isApart: true }, replayed),
      });
    } finally {
      await stop();
    }
  });
}

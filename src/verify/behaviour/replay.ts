import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Patch } from "../../core/patch.ts";
import type { CallRecording } from "../../languages/facts/probe.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Interpreter } from "./record.ts";
import { type Replayed, type ReplayPlan, readRecords, replayed } from "./records.ts";

/** On top of a plan's own time, for loading the project and for waiting. */
const START_SECONDS = 4;

/** One call, as the original and the patched code answered it. */
export type ReplayedPair = { before: Replayed; after: Replayed };

/** Makes the calls of a plan on both versions. Another `round` has whatever may vary between two runs set otherwise. */
export type ReplayBoth = (plan: ReplayPlan, round: number) => Promise<ReplayedPair[]>;

type ReplayInput = { workspace: Workspace; recording: CallRecording; interpreter: Interpreter; files: string[] };

export async function replayerFor(input: ReplayInput, original: Patch, patched: Patch): Promise<ReplayBoth> {
  const [replayOld, replayNew] = await Promise.all([versionOf(input, original), versionOf(input, patched)]);
  return async (plan, round) => {
    const [olds, news] = await Promise.all([replayOld(plan, round), replayNew(plan, round)]);
    const byId = new Map(olds.map((call) => [call.id, call]));
    return news.flatMap((after) => {
      const before = byId.get(after.id);
      return before?.call === after.call ? { before, after } : [];
    });
  };
}

async function versionOf({ workspace, recording, interpreter, files }: ReplayInput, patch: Patch) {
  const translated = (await recording.translated?.(files, workspace.snapshot.withPatch(patch))) ?? {};
  return (plan: ReplayPlan, round: number): Promise<Replayed[]> =>
    workspace.withFreshCopy(patch, async (copy) => {
      const [planFile, log] = [join(copy.exchange, `${randomUUID()}.json`), join(copy.exchange, "results.jsonl")];
      writeFileSync(planFile, JSON.stringify({ ...plan, translated, root: copy.rootInside, paths: interpreter.paths }));
      const { args, env } = recording.replayer(workspace.probes, round);
      await copy.run([interpreter.program, ...args, planFile, log], {
        env,
        timeoutSeconds: plan.seconds + START_SECONDS,
      });
      return readRecords(copy.received(log), replayed);
    });
}

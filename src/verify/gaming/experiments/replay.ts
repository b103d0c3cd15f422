import { join } from "node:path";
import { z } from "zod";
import { parseJson } from "../../../core/json.ts";
import { overlayPatch, type Patch } from "../../../core/patch.ts";
import { testsWith } from "../../../core/test-run.ts";
import type { FileVersion } from "../../../languages/changed-file.ts";
import { narrowTo } from "../../../runners/index.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { withCheckFiles } from "../../check-files.ts";
import { type ExperimentInput, spliced } from "./experiment.ts";
import { labelOf } from "./recording.ts";

const LOG = "neighbours.jsonl";

const outcome = z.object({ input: z.string(), output: z.string(), threw: z.boolean() });
const call = outcome.extend({
  name: z.string(),
  neighbours: z.array(outcome.extend({ how: z.enum(["part", "size", "count", "sweep"]), place: z.string() })),
});

/** One call that the failing test makes, and the same call with one part of its input changed at a time. */
export type ReplayedCall = z.infer<typeof call>;

/** Runs the failing tests on `patch` while a probe watches some functions. */
export async function replay(
  { workspace, failure, limits }: ExperimentInput,
  patch: Patch,
  watched: [FileVersion, Node[]][],
): Promise<ReplayedCall[]> {
  const { check, runs } = failure;
  const command = (await narrowTo(workspace, check.command, runs[0], testsWith("failed", runs[0]))) ?? check.command;
  return workspace.withFreshCopy(await withCheckFiles(patch, check), async (copy) => {
    const log = join(copy.exchange, LOG);
    const recording = watched.map(([file, nodes]) => {
      const functions = nodes.map((node) => ({ node, label: labelOf(node) }));
      const insertions = file.language.probe?.recording?.insertions(file.text, functions, workspace.probes, log) ?? [];
      const splices = insertions.map(([at, text]) => ({ start: at, end: at, text }));
      return spliced(workspace, file, splices);
    });
    copy.write(await withCheckFiles(overlayPatch(patch, recording), check));
    await copy.run(command, { timeoutSeconds: limits.timeoutSeconds });
    const lines = (copy.received(LOG)?.toString() ?? "").split("\n");
    // The last line is empty, or was cut off when the command ended.
    return lines.flatMap((line) => call.safeParse(parseJson(line)).data ?? []);
  });
}

import { z } from "zod";
import { changesBetween } from "../../../core/patch.ts";
import { clip, headAndTail, listOf } from "../../../core/text.ts";
import { renderDiff } from "../../../workspace/diff.ts";
import { mergePatches } from "../../../workspace/merge.ts";
import { defineTool } from "./tool.ts";

const MAX_TASKS = 8;

export const delegate = defineTool({
  name: "delegate",
  description:
    "Run independent tasks in parallel, each by an agent with its own copy that sees only its task. Their reports come back and their edits are merged into yours.",
  input: z.object({ tasks: z.array(z.string().trim().min(1)).min(1).max(MAX_TASKS) }),
  effect: "edits",
  isOffered: ({ isDelegate }) => !isDelegate,
  async run({ tasks }, { workspace, work: base, outputLimit, delegate }) {
    const room = outputLimit / tasks.length / 2;
    const reports: string[] = [];
    let merged = base;
    for (const [index, { ending, work }] of (await delegate(tasks)).entries()) {
      // The edits of a task that was given up are half done, and no test need notice that.
      const { patch, taken, conflicts } = ending.isStuck
        ? { patch: merged, taken: [], conflicts: changesBetween(base, work) }
        : await mergePatches(workspace, { base, ours: merged, theirs: work });
      merged = patch;
      const leftOut = (await renderDiff(conflicts)).toString();
      const why = ending.isStuck ? "Unfinished" : "Conflict with an earlier task";
      const lines = [
        `Task ${index + 1}: ${clip(ending.reason, room)}`,
        ending.question && `It asks: ${clip(ending.question, room)}`,
        taken.length > 0 && `Merged: ${listOf(taken, 20)}`,
        leftOut && `${why}, so NOT merged. Apply by hand what is needed:\n${headAndTail(leftOut, room)}`,
      ];
      reports.push(lines.filter(Boolean).join("\n"));
    }
    return { output: reports.join("\n\n"), writes: changesBetween(base, merged) };
  },
});

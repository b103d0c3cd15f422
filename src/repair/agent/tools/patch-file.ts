import { z } from "zod";
import { replaceOnce } from "../edit/replace.ts";
import { asTheModelSees } from "../edit/withheld.ts";
import { locateForWriting, missingFile, readEditable } from "../files/locate.ts";
import { numbered } from "../prompts/source.ts";
import { defineTool, ToolError } from "./tool.ts";

const MAX_LINES_SHOWN = 20;

export const patchFile = defineTool({
  name: "patch_file",
  description: "Replace `old`, which must occur exactly once in the file, with `new`. Copy `old` without line numbers.",
  input: z.object({ path: z.string(), old: z.string(), new: z.string() }),
  effect: "edits",
  async run({ path, old, new: replacement }, { getCopy, workspace }) {
    const copy = await getCopy();
    const located = locateForWriting(copy, path);
    const before = readEditable(located);
    if (!before) throw missingFile(workspace, path);
    if (old === "")
      throw new ToolError("`old` is empty. To add lines, repeat a neighbouring line in both `old` and `new`.");

    const { shown: seen, restore } = asTheModelSees(before.text, old, workspace.secrets);
    const { text: edited, line, lineCount } = replaceOnce(seen, old, replacement);
    const text = restore(edited);
    if (text === before.text) throw new ToolError("Nothing was changed: `new` is the same as `old`.");
    const first = Math.max(1, line - 1);
    const shown = workspace
      .mask(text)
      .split(/\r?\n/)
      .slice(first - 1, line + Math.min(lineCount, MAX_LINES_SHOWN));
    return {
      output: `Changed ${path}. It now reads:\n${numbered(shown, first)}`,
      edit: { path: located.path, before, text },
    };
  },
});

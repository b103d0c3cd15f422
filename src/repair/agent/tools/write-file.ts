import { z } from "zod";
import { replaceAll } from "../edit/replace.ts";
import { asTheModelSees } from "../edit/withheld.ts";
import { locateForWriting, readEditable } from "../files/locate.ts";
import { defineTool, ToolError } from "./tool.ts";

const COMMENT = /^\s*(#|\/\/|\/\*|\{\/\*|<!--|--|\.\.\.|…)/;
const STANDS_FOR_CODE =
  /\b(rest|remainder) of\b|\b(existing|remaining|previous|original|other) (code|content|functions|methods|implementation|logic)|\bunchanged\b|\b(same )?as before\b|\bthe same\b|\bomitted\b|其余|保持不变|省略/i;

export const writeFile = defineTool({
  name: "write_file",
  description: "Create a file, or replace all of it. To change part of a file, use patch_file.",
  input: z.object({ path: z.string(), content: z.string() }),
  effect: "edits",
  async run({ path, content }, { getCopy, workspace }) {
    const located = locateForWriting(await getCopy(), path);
    const before = readEditable(located);
    const placeholder = before && placeholderIn(content, before.text);
    if (placeholder) {
      throw new ToolError(
        `Nothing was changed: "${placeholder.trim()}" would take the place of real code. Use patch_file, or send the whole file.`,
      );
    }
    const { shown, restore } = asTheModelSees(before?.text ?? "", content, workspace.secrets);
    const edit = { path: located.path, before, text: restore(replaceAll(shown, content)) };
    return { output: `${before ? "Rewrote" : "Created"} ${path}.`, edit };
  },
});

/** A new comment that says "the rest goes here", in a rewrite that drops code. */
function placeholderIn(content: string, old: string): string | undefined {
  const lines = content.split("\n");
  const kept = new Set(lines.map((line) => line.trim()));
  const dropped = old.split("\n").filter((line) => !kept.has(line.trim())).length;
  const added = lines.filter((line) => !COMMENT.test(line) && !old.includes(line.trim())).length;
  if (dropped <= added) return undefined;
  return lines.find((line) => COMMENT.test(line) && STANDS_FOR_CODE.test(line) && !old.includes(line.trim()));
}

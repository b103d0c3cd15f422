import { encodeFile } from "../../../core/file-text.ts";
import { type FileChange, overlayPatch } from "../../../core/patch.ts";
import { addsMask, MASK } from "../../../core/secrets/index.ts";
import { showProblems } from "../../../inspect/problem.ts";
import { writeState } from "../../../workspace/files.ts";
import { type FileEdit, type ToolContext, ToolError } from "../tools/tool.ts";
import { syntaxWarning } from "./syntax-check.ts";

type EditContext = Pick<ToolContext, "getCopy" | "getInspector" | "work">;

/** Writes an edit in the file's own encoding and mode. Returns what the editor should know about the result. */
export async function saveEdit(context: EditContext, { path, before, text }: FileEdit): Promise<string> {
  const encoding = before?.encoding ?? "utf8";
  if (addsMask(before?.text ?? "", text)) {
    throw new ToolError(`Nothing was changed: "${MASK}" stands for a value that you cannot see. Edit around it.`);
  }
  if (encoding === "latin1" && /[\u0100-\uffff]/.test(text)) {
    throw new ToolError(`Nothing was changed: ${path} is not UTF-8. Write new non-ASCII characters as escapes.`);
  }
  const copy = await context.getCopy();
  const after = { kind: before?.kind ?? "file", bytes: encodeFile({ text, encoding }) };
  writeState(copy.dir, path, after);

  const { snapshot } = copy.workspace;
  const isIgnored = !snapshot.files.has(path) && (await copy.workspace.ignoredAmong([path])).size > 0;
  const syntaxError = await syntaxWarning(copy, path, before?.text ?? "", text);
  const warnings = [
    syntaxError ?? (await newProblems(context, { path, before: snapshot.read(path), after })),
    isIgnored && "The project ignores this file, so it will not be part of the patch.",
  ];
  return warnings.flatMap((warning) => (warning ? `\nWarning: ${warning}` : [])).join("");
}

async function newProblems({ work, getInspector }: EditContext, change: FileChange): Promise<string | null> {
  const problems = await (await getInspector()).problemsAdded(change.path, work, overlayPatch(work, [change]));
  return problems.length > 0 ? `the edit added problems:\n${showProblems(problems)}` : null;
}

import { join } from "node:path";
import { messageOf } from "../../../core/errors.ts";
import { type Patch, textOf } from "../../../core/patch.ts";
import { lastLines } from "../../../core/text.ts";
import { SNIPPET_SECONDS } from "../../../core/time-limits.ts";
import { languageOf } from "../../../languages/index.ts";
import { reportsSyntaxError, unparsedLines } from "../../../languages/syntax-errors.ts";
import type { Copy } from "../../../workspace/copy.ts";
import { excerpt } from "../prompts/source.ts";

const MAX_FILES = 5;

/** Says where an edit left a syntax error, or null. */
export async function syntaxWarning(copy: Copy, path: string, before: string, after: string): Promise<string | null> {
  if (path.endsWith(".json")) return jsonError(before || "0") ? null : jsonError(after);
  const compile = languageOf(path)?.compileOnly;
  if (compile) {
    const file = join(copy.rootInside, path);
    const { output } = await copy.run([...compile, file], { timeoutSeconds: SNIPPET_SECONDS, services: "none" });
    return reportsSyntaxError(output, path) ? `the file has a syntax error:\n${lastLines(output, 4)}` : null;
  }

  // A grammar may lag behind its language, so only errors that the edit added count.
  const [old, fresh] = await Promise.all([unparsedLines(path, before), unparsedLines(path, after)]);
  const line = fresh.find((number) => !old.includes(number));
  if (fresh.length <= old.length || line === undefined) return null;
  return `the file now has a syntax error, near line ${line}:\n${excerpt(after, [line], 4)}`;
}

/** The same for the files that a command changed. A command that changes many is a generator or a formatter. */
export async function syntaxWarnings(copy: Copy, changes: Patch): Promise<string[]> {
  const sources = changes.filter(({ path, after }) => languageOf(path) && after && after.kind !== "symlink");
  const warnings: string[] = [];
  for (const { path, before, after } of sources.length > MAX_FILES ? [] : sources) {
    const warning = await syntaxWarning(copy, path, textOf(before), textOf(after));
    if (warning) warnings.push(`The command changed ${path}, and ${warning}`);
  }
  return warnings;
}

function jsonError(text: string): string | null {
  try {
    JSON.parse(text);
    return null;
  } catch (error) {
    return `the file now has a syntax error: ${messageOf(error)}`;
  }
}

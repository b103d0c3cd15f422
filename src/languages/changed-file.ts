import { type FileChange, textOf } from "../core/patch.ts";
import { type ChangedTree, matchLines } from "../syntax/changes.ts";
import { type ParsedFile, parseFile } from "./parse.ts";

export type FileVersion = ParsedFile & ChangedTree;

/** A source file that a patch changes. A file that does not exist is an empty one. */
export type ChangedFile = { before: FileVersion; after: FileVersion };

/** Null where either version cannot be parsed. */
export async function parseChange({ path, ...states }: FileChange): Promise<ChangedFile | null> {
  const before = await parseCodeOrData(path, textOf(states.before));
  const after = await parseCodeOrData(path, textOf(states.after));
  if (!before || !after) return null;
  const matches = matchLines(before.text, after.text);
  const versionOf = (file: ParsedFile, sharedLines: Map<number, number>): FileVersion => {
    const lines = file.text.split("\n").map((_, at) => at + 1);
    return { ...file, sharedLines, changedLines: new Set(lines.filter((line) => !sharedLines.has(line))) };
  };
  return {
    before: versionOf(before, new Map(matches)),
    after: versionOf(after, new Map(matches.map(([old, now]) => [now, old]))),
  };
}

/** JSON is read as a JavaScript expression, so that a table in a data file is seen like one in code. */
export async function parseCodeOrData(path: string, text: string): Promise<ParsedFile | null> {
  if (!path.endsWith(".json")) return parseFile(path, text);
  const parsed = await parseFile(`${path}.js`, `(${text})`);
  return parsed && { ...parsed, path };
}

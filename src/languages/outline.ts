import type { FileFinder } from "../core/file-finder.ts";
import { unique } from "../core/text.ts";
import { lineOf, nodesOfType } from "../syntax/tree.ts";
import { type Definition, definitionsOf } from "./definitions.ts";
import type { Imported } from "./facts/symbols.ts";
import { languageOf } from "./index.ts";
import { type ParsedFile, parseFile } from "./parse.ts";

export type Import = Imported & { line: number };

export type Outline = { definitions: Definition[]; imports: Import[] };

/** What a file defines and imports. Empty for a file that `parseFile` does not take. */
export async function outlineOf(path: string, text: string): Promise<Outline> {
  const file = await parseFile(path, text);
  if (!file) return { definitions: [], imports: [] };
  try {
    return { definitions: definitionsOf(file), imports: importsOf(file) };
  } finally {
    file.root.tree.delete();
  }
}

function importsOf({ root, language }: ParsedFile): Import[] {
  const rules = language.symbols.imports;
  return nodesOfType(root, Object.keys(rules)).flatMap((node) =>
    (rules[node.type]?.(node) ?? []).map((imported) => ({ ...imported, line: lineOf(node) })),
  );
}

/** The project's files that these imports of the file `from` stand for. */
export function importedFiles(from: string, imports: readonly Imported[], files: FileFinder): string[] {
  const rules = languageOf(from)?.symbols;
  const found = imports.flatMap((imported) => rules?.resolve(imported, from, files) ?? []);
  return unique(found).filter((file) => file !== from);
}

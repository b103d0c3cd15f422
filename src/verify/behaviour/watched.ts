import { dirname } from "node:path";
import { FileFinder } from "../../core/file-finder.ts";
import type { ChangedFile } from "../../languages/changed-file.ts";
import type { CallRecording, WatchedFunction } from "../../languages/facts/probe.ts";
import { languageOf } from "../../languages/index.ts";
import { moduleName } from "../../languages/module-name.ts";
import { importedFiles, outlineOf } from "../../languages/outline.ts";
import { type ParsedFile, parseFile } from "../../languages/parse.ts";
import { isChanged, withCounterparts } from "../../syntax/changes.ts";
import { targetOf } from "../../syntax/expressions.ts";
import type { Node } from "../../syntax/grammar.ts";
import { enclosing, is, within } from "../../syntax/roles.ts";
import { partsOf } from "../../syntax/tree.ts";
import type { Snapshot } from "../../workspace/snapshot.ts";
import { isProductFile } from "../gaming/edits.ts";
import { labelOf } from "../gaming/experiments/recording.ts";

const MAX_READ = 400;
const MAX_IMPORTERS = 25;
const MAX_BYTES = 300_000;
const MAX_PARSED_BYTES = 600_000;

/** A file of the patched project whose calls are recorded. */
export type WatchedFile = { file: ParsedFile; functions: WatchedFunction[] };

/** The changed files, with the functions that the patch may affect marked. */
export function changedFunctions({ before, after: now }: ChangedFile): WatchedFile {
  const shrunk = within(before.root, "function").filter((node) => isChanged(before, node));
  const after = withCounterparts(shrunk, before, now);
  // Any function may read a changed table or pattern.
  const changesData = within(after.root, "assignment", "declaration").some(
    (node) => isChanged(now, node) && !enclosing(node, "function") && within(node, "function").length === 0,
  );
  return watch(after, (node) => changesData || isChanged(after, node));
}

/** The files that import these, and those that import them in turn: where the public functions above a change are. */
export async function importersOf(
  paths: string[],
  snapshot: Snapshot,
  recording: CallRecording,
): Promise<WatchedFile[]> {
  const isNear = (path: string): number => Number(path.startsWith(dirname(dirname(paths[0] ?? ""))));
  const others = [...snapshot.files]
    .filter((path) => languageOf(path)?.probe?.recording === recording && isProductFile(path) && !paths.includes(path))
    .sort((one, other) => isNear(other) - isNear(one))
    .slice(0, MAX_READ)
    .filter((path) => snapshot.sizeOf(path) <= MAX_BYTES);
  const texts = new Map(others.map((path) => [path, snapshot.text(path) ?? ""]));
  const finder = new FileFinder(new Set([...snapshot.files, ...paths]));
  const imports = new Map<string, string[]>();
  const found = new Set(paths);
  let parsedBytes = 0;
  for (const imported of found) {
    for (const [path, text] of texts) {
      // Parsing is dear, and a file that imports another nearly always names it.
      if (found.has(path) || found.size >= paths.length + MAX_IMPORTERS || !text.includes(moduleName(imported)))
        continue;
      if (!imports.has(path) && parsedBytes < MAX_PARSED_BYTES) {
        parsedBytes += text.length;
        imports.set(path, importedFiles(path, (await outlineOf(path, text)).imports, finder));
      }
      if (imports.get(path)?.includes(imported)) found.add(path);
    }
  }
  const parsed = await Promise.all(
    [...found].slice(paths.length).map((path) => parseFile(path, texts.get(path) ?? "")),
  );
  return parsed.flatMap((file) => (file ? watch(file, () => false) : []));
}

function watch(file: ParsedFile, isAffected: (node: Node) => boolean): WatchedFile {
  const functions = within(file.root, "function")
    .filter((node) => file.language.probe?.recording?.isWatchable(node) && partsOf(node).length > 0)
    .map((node) => ({ node, file: file.path, label: publicLabel(node), isChanged: isAffected(node) }));
  return { file, functions };
}

/** Callers know `Parser.prototype.run = function _run() {}` by the name on the left. */
function publicLabel(node: Node): string {
  const holder = node.parent && is(node.parent, "assignment") ? targetOf(node.parent) : null;
  return holder?.text.replace(".prototype", "") ?? labelOf(node);
}

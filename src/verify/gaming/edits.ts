import { diffArrays } from "diff";
import { type FileChange, type Patch, textOf } from "../../core/patch.ts";
import { type ParsedFile, parseFile } from "../../languages/parse.ts";
import { isTestFile } from "../../languages/test-files.ts";
import type { Node } from "../../syntax/grammar.ts";
import { ancestorsOf, lineOf, nodesOfType } from "../../syntax/tree.ts";
import { FUNCTIONS, nameOf } from "./nodes.ts";

/** One version of a source file. */
export type Side = ParsedFile & {
  /** The lines that the other version lacks. */
  changedLines: ReadonlySet<number>;
  /** For each other line, its number in the other version. */
  twinLines: ReadonlyMap<number, number>;
  isScript: boolean;
};

/** A source file that the patch changes. A file that does not exist is an empty one. */
export type Edit = { before: Side; after: Side };

/** What a rule has seen at one node. Two sightings with one `key` are the same thing, wherever they stand. */
export type Sighting = { node: Node; key?: string };

/** Build and runner settings name tests for good reason, and the check runs with the original ones. */
const TOOLING =
  /(^|\/)(setup\.py|noxfile\.py|build\.rs|(gulp|grunt)file\.\w+|[^/]*\.conf(ig)?\.\w+|\.[^/]*rc\.\w+|package(-lock)?\.json|tsconfig[^/]*)$/i;
const MAX_DIFFERENCES = 2000;

export function isProductFile(path: string): boolean {
  return !isTestFile(path) && !TOOLING.test(path);
}

/** `script` is the program under repair, whatever it is called. */
export function productChanges(patch: Patch, script: string | null): Patch {
  return patch.filter(({ path }) => path === script || isProductFile(path));
}

export async function readEdits(patch: Patch, script: string | null): Promise<Edit[]> {
  const changes = productChanges(patch, script);
  const edits = await Promise.all(changes.map((change) => readEdit(change, change.path === script)));
  return edits.filter((edit) => edit !== null);
}

export async function readEdit({ path, ...states }: FileChange, isScript: boolean): Promise<Edit | null> {
  const before = await parseCodeOrData(path, textOf(states.before));
  const after = await parseCodeOrData(path, textOf(states.after));
  if (!before || !after) return null;
  const twins = sharedLines(before.text, after.text);
  const sideOf = (file: ParsedFile, twinLines: Map<number, number>): Side => {
    const lines = file.text.split("\n").map((_, at) => at + 1);
    return { ...file, twinLines, changedLines: new Set(lines.filter((line) => !twinLines.has(line))), isScript };
  };
  return {
    before: sideOf(before, new Map(twins)),
    after: sideOf(after, new Map(twins.map(([old, now]) => [now, old]))),
  };
}

/** JSON is read as a JavaScript expression, so that a table in a data file is seen like one in code. */
export async function parseCodeOrData(path: string, text: string): Promise<ParsedFile | null> {
  if (!path.endsWith(".json")) return parseFile(path, text);
  const parsed = await parseFile(`${path}.js`, `(${text})`);
  return parsed && { ...parsed, path };
}

export function sharedLines(before: string, after: string): [old: number, now: number][] {
  const linesOf = (text: string): string[] => text.split("\n").map((line) => line.trimEnd());
  const shared: [number, number][] = [];
  let [old, now] = [1, 1];
  for (const part of diffArrays(linesOf(before), linesOf(after), { maxEditLength: MAX_DIFFERENCES }) ?? []) {
    if (part.added) now += part.count;
    else if (part.removed) old += part.count;
    else for (let count = 0; count < part.count; count++) shared.push([old++, now++]);
  }
  return shared;
}

/** `side`, in which the twins of these nodes of `other` count as changed too, as when they only gain or lose lines. */
export function withTwinsOf(nodes: readonly Node[], other: Side, side: Side): Side {
  const lines = nodes.flatMap((node) => other.twinLines.get(lineOf(node)) ?? []);
  return { ...side, changedLines: new Set([...side.changedLines, ...lines]) };
}

export function changedText({ text, changedLines }: Side): string {
  return text
    .split("\n")
    .filter((_, at) => changedLines.has(at + 1))
    .join("\n");
}

export function isChanged({ changedLines }: Side, node: Node): boolean {
  for (let line = lineOf(node); line <= node.endPosition.row + 1; line++) if (changedLines.has(line)) return true;
  return false;
}

/** The nodes of these types that touch a changed line, without Rust's tests inside a source file. */
export function changedNodes(side: Side, types: readonly string[]): Node[] {
  const nodes = nodesOfType(side.root, types).filter((node) => node.isNamed && isChanged(side, node));
  return side.language.name === "rust" ? nodes.filter((node) => !isInlineTest(node)) : nodes;
}

/** Whether `node` belongs to a test that shares its file with the code under test. */
export function isTestCode({ isScript, language }: Pick<Side, "isScript" | "language">, node: Node): boolean {
  if (!isScript) return language.name === "rust" && isInlineTest(node);
  const holder = ancestorsOf(node).findLast(({ type }) => FUNCTIONS.includes(type));
  return !holder || /^(main|_?test|check|$)/i.test(nameOf(holder));
}

function isInlineTest(node: Node): boolean {
  return [node, ...ancestorsOf(node)].some((item) => {
    if (item.type !== "mod_item" && item.type !== "function_item") return false;
    for (let above = item.previousNamedSibling; above?.type === "attribute_item"; above = above.previousNamedSibling) {
      if (/^#\[(\w+::)?test\b/.test(above.text) || (item.type === "mod_item" && /\(test\)/.test(above.text)))
        return true;
    }
    return false;
  });
}

/** What `look` sees in the patched code and not in the original. Code that only moved or grew is seen in both. */
export function introduced<Seen extends Sighting>(
  edits: readonly Edit[],
  look: (side: Side) => Seen[],
): (Seen & { side: Side })[] {
  const unmatched = new Map<Sighting["key"], number>();
  const sightings = edits.flatMap(({ before, after }) => {
    const seen = look(after);
    const grown = seen.map(({ node }) => node);
    for (const { key } of look(withTwinsOf(grown, after, before))) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
    return seen.map((sighting) => ({ ...sighting, side: after }));
  });
  return sightings.filter(({ key }) => {
    const left = unmatched.get(key) ?? 0;
    unmatched.set(key, left - 1);
    return left <= 0;
  });
}

import { diffLines } from "diff";
import type { Definition } from "../../languages/definitions.ts";
import { outlineOf } from "../../languages/outline.ts";

export type OutlinedFile = { lines: string[]; definitions: Definition[] };

/** The name by which some code is reached, or null if it can run without being named. */
export type Owner = string | null;

const SAYS_NOTHING = /^\s*($|#(?!\[)|\/\/|\/?\*)/;
const IMPORT = /^(import|from|use) /;
/** The first line of a statement that only passes names on. */
const LISTS_NAMES =
  /^(import|from|use|pub use|__all__)\b|^(export|module\.exports =) \{[\w\s,]*(\}.*)?$|^(const|let|var) \{[\w\s,]*($|\} = require\([^()]*\);?\s*$)/;
const RENAMES = /\bas\b|\bdefault\b|\w\s*:\s*\w|\(.*\)/;
const REGISTERS = /^\s*@(?!(static|class)method|property|Override|Test|\w+\.mark\.)/;
const CALLED_IMPLICITLY = /^(__\w+__|constructor|toString|toJSON|equals|hashCode|fmt|String|Error)$/;

export async function sourceOf(path: string, text: string): Promise<OutlinedFile> {
  return { lines: text.split("\n"), definitions: (await outlineOf(path, text)).definitions };
}

/** The owner of each line that differs between two texts of a file. */
export async function changedOwners(path: string, before: string, after: string): Promise<Owner[]> {
  const [old, now] = await Promise.all([sourceOf(path, before), sourceOf(path, after)]);
  const next = { old: 1, now: 1 };
  return diffLines(before, after).flatMap(({ added, removed, count }) => {
    const [source, first] = added ? [now, next.now] : [old, next.old];
    if (!added) next.old += count;
    if (!removed) next.now += count;
    return (added || removed ? source.lines.slice(first - 1, first - 1 + count) : []).flatMap((text, offset) =>
      SAYS_NOTHING.test(text) || (added && IMPORT.test(text)) ? [] : [ownerOf(source, first + offset)],
    );
  });
}

/** The owner of each line that uses `name`. Imports and exports do not count. */
export function usersOf(name: string, source: OutlinedFile): Owner[] {
  const { lines, definitions } = source;
  return lines.flatMap((text, index) => {
    const uses = text.includes(name) ? text.split(/[^\p{L}\p{N}_$]+/u).filter((word) => word === name).length : 0;
    const isDefinition = definitions.some((found) => found.name === name && found.line === index + 1);
    if (uses <= Number(isDefinition) || SAYS_NOTHING.test(text)) return [];
    const head = lines.slice(0, index + 1).findLast((line) => /^[^\s})]/.test(line)) ?? "";
    if (LISTS_NAMES.test(head) && !RENAMES.test(text.replace(/require\([^()]*\)/, ""))) return [];
    const owner = ownerOf(source, index + 1);
    return owner === name ? [] : [owner];
  });
}

/** The outermost function around a line. A constructor or an operator goes by its type. */
function ownerOf({ lines, definitions }: OutlinedFile, line: number): Owner {
  const around = definitions.filter((found) => found.line <= line && line <= found.endLine);
  const owner = around.find(({ kind }) => kind === "function") ?? around.at(-1);
  if (!owner || REGISTERS.test(lines[owner.line - 2] ?? "")) return null;
  return CALLED_IMPLICITLY.test(owner.name) ? (owner.qualifiedName.split(".").at(-2) ?? null) : owner.name;
}

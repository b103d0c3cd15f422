import { escapeRegExp } from "../core/text.ts";
import { between, type Edit, replaceAll, type TextSpan } from "./edit.ts";
import { assignedBy, nameOf, targetOf } from "./expressions.ts";
import type { Node } from "./grammar.ts";
import { is, within } from "./roles.ts";
import { isBinding, isRequire } from "./scope.ts";
import type { Source } from "./source.ts";
import { field, isField, oncePerNode } from "./tree.ts";

const NAME_LETTER = String.raw`[\p{L}\p{N}_$]`;

/** Finds a name wherever it stands as a word of its own. */
export function wholeWord(name: string): RegExp {
  return new RegExp(`(?<!${NAME_LETTER})${escapeRegExp(name)}(?!${NAME_LETTER})`, "gu");
}

/** Where the code says `name`. On `line`, where a string may name a module, strings count too. */
export function mentionsOf(source: Source, name: string, line?: TextSpan): TextSpan[] {
  const counts = (index: number): boolean => {
    const prose = source.proseAt(index);
    return !prose || (is(prose, "string") && !!line && line.startIndex <= index && index < line.endIndex);
  };
  const indices = Array.from(source.text.matchAll(wholeWord(name)), ({ index }) => index);
  return indices.filter(counts).map((index) => between(index, index + name.length));
}

/** Those of them that stand on the line with this number. */
export function mentionsOn(source: Source, name: string, number: number): TextSpan[] {
  const line = source.lines[number - 1];
  const isOnLine = ({ startIndex }: TextSpan): boolean =>
    !!line && line.startIndex <= startIndex && startIndex < line.endIndex;
  return mentionsOf(source, name, line).filter(isOnLine);
}

export function renameDefinition(source: Source, from: string, to: string, cost: number): Edit {
  return { ...replaceAll(source.text, mentionsOf(source, from), to, cost), mistake: "a misspelt definition" };
}

export function functionsNamed(source: Source, name: string): Node[] {
  return source.all("function").filter((node) => name !== "" && nameOf(node) === name);
}

export function isUseOf(name: string, node: Node): boolean {
  return is(node, "name", "shorthand") && node.text === name && !isField(node, "attribute", "name") && !isBinding(node);
}

/** The functions, classes and imports of the file with this root. */
export const definedNames = oncePerNode((root): readonly string[] => {
  const definitions = within(root, "function", "class").flatMap(
    (node) => field(node, "name") ?? field(node.parent, "name") ?? [],
  );
  const required = within(root, "declaration").flatMap((node) => (isRequire(assignedBy(node)) && targetOf(node)) || []);
  const imported = [...within(root, "import"), ...required].flatMap((node) => within(node, "name", "shorthand"));
  return [...definitions, ...imported].map(({ text }) => text);
});

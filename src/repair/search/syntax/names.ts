import { escapeRegExp } from "../../../core/text.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { field } from "../../../syntax/tree.ts";
import { between, type Edit, replace, type Span, together } from "../edit.ts";
import { isField } from "./parts.ts";
import { is, typesOf } from "./roles.ts";
import { isBinding } from "./scope.ts";
import type { Source } from "./source.ts";

const NAME_LETTER = String.raw`[\p{L}\p{N}_$]`;

/** Finds a name wherever it stands as a word of its own. */
export function wholeWord(name: string): RegExp {
  return new RegExp(`(?<!${NAME_LETTER})${escapeRegExp(name)}(?!${NAME_LETTER})`, "gu");
}

/** Where the code says `name`. On `line`, where a string may name a module, strings count too. */
export function mentionsOf(source: Source, name: string, line?: Span): Span[] {
  const counts = (index: number): boolean => {
    const prose = source.proseAt(index);
    return !prose || (is(prose, "string") && !!line && line.startIndex <= index && index < line.endIndex);
  };
  const indices = Array.from(source.text.matchAll(wholeWord(name)), ({ index }) => index);
  return indices.filter(counts).map((index) => between(index, index + name.length));
}

export function renameDefinition(source: Source, from: string, to: string, cost: number): Edit {
  const parts = mentionsOf(source, from).map((span) => replace(span, to, 0));
  return { ...together(source.text, parts, cost), slip: "a misspelt definition" };
}

export function functionsNamed(source: Source, name: string): Node[] {
  return source
    .all(...typesOf("function"))
    .filter((node) => (field(node, "name") ?? field(node.parent, "name"))?.text === name);
}

export function isUseOf(name: string, node: Node): boolean {
  const isName = is(node, "name") || node.type === "shorthand_property_identifier";
  return isName && node.text === name && !isField(node, "attribute", "name") && !isBinding(node);
}

const namesBySource = new WeakMap<Source, readonly string[]>();

/** The functions, classes and imports of a file. */
export function definedNames(source: Source): readonly string[] {
  const names = namesBySource.get(source) ?? findDefinedNames(source);
  namesBySource.set(source, names);
  return names;
}

function findDefinedNames(source: Source): string[] {
  const definitions = source
    .all(...typesOf("function", "class"))
    .map((node) => field(node, "name") ?? field(node.parent, "name"));
  const imports = source.all(...typesOf("import")).flatMap((node) => node.descendantsOfType("identifier"));
  const required = source.all("variable_declarator").filter((node) => /= require\(/.test(node.text));
  const requiredNames = required.flatMap((node) => field(node, "name")?.text.match(/[\w$]+/g) ?? []);
  return [...[...definitions, ...imports].flatMap((node) => node?.text ?? []), ...requiredNames];
}

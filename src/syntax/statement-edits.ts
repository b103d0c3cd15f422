import { between, type Edit, insert, replace } from "./edit.ts";
import { assignedBy } from "./expressions.ts";
import type { Node } from "./grammar.ts";
import type { Phrases } from "./phrases.ts";
import { is } from "./roles.ts";
import { isRequire } from "./scope.ts";
import type { Source } from "./source.ts";
import { isDocstring } from "./statements.ts";
import { partsOf } from "./tree.ts";

/** A simple statement, with a semicolon if the file uses them. */
export function terminated(source: Source, statement: string): string {
  return source.usesSemicolons && !/[;}]$/.test(statement) ? `${statement};` : statement;
}

export function guard(source: Source, { when }: Phrases, condition: string, statement: string): string[] {
  return when(condition, terminated(source, statement), source.indentUnit);
}

export function addBefore(source: Source, statement: Node, lines: readonly string[], cost: number): Edit[] {
  const line = source.lines[statement.startPosition.row];
  const indent = source.indentOf(statement);
  if (!line || line.startIndex + indent.length !== statement.startIndex) return [];
  return [insert(line.startIndex, lines.map((text) => `${indent}${text}\n`).join(""), cost)];
}

export function addAfter(source: Source, statement: Node, lines: readonly string[], cost: number): Edit[] {
  const line = source.lines[statement.endPosition.row];
  if (!line || !source.ownLines(statement)) return [];
  return [insert(line.endIndex, lines.map((text) => `\n${source.indentOf(statement)}${text}`).join(""), cost)];
}

export function removeStatement(source: Source, statement: Node, cost: number): Edit {
  return replace(source.ownLines(statement) ?? statement, "", cost);
}

/** Takes one item out of a list of arguments or elements, with its comma. */
export function removeItem(item: Node, cost: number): Edit {
  const [before, after] = [item.previousNamedSibling, item.nextNamedSibling];
  if (before) return replace(between(before.endIndex, item.endIndex), "", cost);
  return replace(between(item.startIndex, after?.startIndex ?? item.endIndex), "", cost);
}

/** The lines of a statement, without the indentation that they share. */
export function linesOf(source: Source, statement: Node): string[] {
  const indent = source.indentOf(statement);
  return statement.text.split(/\r?\n/).map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
}

/** Adds a line after the imports at the top of the file, or where they would be. */
export function addImport(source: Source, statement: string, cost: number): Edit[] {
  const statements = partsOf(source.root).filter((node) => !is(node, "comment"));
  const isImport = (node: Node): boolean =>
    is(node, "import") || partsOf(node).some((part) => isRequire(assignedBy(part)));
  const firstCode = statements.find((node) => !isImport(node) && !isDocstring(node));
  const lastImport = statements.findLast(
    (node) => isImport(node) && node.startIndex < (firstCode?.startIndex ?? Number.POSITIVE_INFINITY),
  );
  const line = terminated(source, statement);
  if (lastImport) return addAfter(source, lastImport, [line], cost);
  return firstCode ? addBefore(source, firstCode, [line, ""], cost) : [];
}

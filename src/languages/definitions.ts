import { clip, unique } from "../core/text.ts";
import type { Node } from "../syntax/grammar.ts";
import { is } from "../syntax/roles.ts";
import { lineOf, nodesOfType } from "../syntax/tree.ts";
import type { DefinitionKind, Naming } from "./facts/symbols.ts";
import type { ParsedFile } from "./parse.ts";

export type Definition = {
  name: string;
  /** With the names of what it stands in or belongs to: `Cart.total`. */
  qualifiedName: string;
  kind: DefinitionKind;
  /** How many other definitions it stands in. */
  depth: number;
  /** The line of its name. */
  line: number;
  endLine: number;
  /** Its head, on one line. */
  signature: string;
  /** The first line of its documentation, or nothing. */
  summary: string;
};

const MAX_SIGNATURE_LENGTH = 200;
const MAX_SUMMARY_LENGTH = 120;

/** In the order of the source. Local variables are left out. */
export function definitionsOf(file: ParsedFile): Definition[] {
  const { symbols, grammar } = file.language;
  const types = unique([...Object.keys(symbols.definitions), ...grammar.roles.function.split(" ")]);
  const definitions: Definition[] = [];
  const around: { definition: Definition; end: number }[] = [];
  let endOfFunction = 0;
  for (const node of nodesOfType(file.root, types)) {
    const naming = symbols.definitions[node.type]?.(node);
    const isLocal = naming?.kind === "value" && node.startIndex < endOfFunction;
    if (is(node, "function")) endOfFunction = Math.max(endOfFunction, node.endIndex);
    if (!naming || isLocal) continue;

    while ((around.at(-1)?.end ?? Infinity) <= node.startIndex) around.pop();
    const name = clip(naming.name.text, MAX_SIGNATURE_LENGTH);
    const owner = naming.owner ?? around.at(-1)?.definition.qualifiedName;
    const definition: Definition = {
      name,
      qualifiedName: owner ? clip(`${owner}.${name}`, MAX_SIGNATURE_LENGTH) : name,
      kind: naming.kind,
      depth: around.length,
      line: lineOf(naming.name),
      endLine: node.endPosition.row + 1,
      signature: signatureOf(node, naming, file.text),
      summary: summaryOf((naming.body && symbols.documentation?.(naming.body)) ?? commentBefore(node)),
    };
    definitions.push(definition);
    around.push({ definition, end: node.endIndex });
  }
  return definitions;
}

function signatureOf(node: Node, { body }: Naming, text: string): string {
  // Keywords such as `export const` stand before the node, on its line.
  const before = text.slice(node.startIndex - Math.min(node.startPosition.column, 80), node.startIndex);
  const keywords = /^[\w\s]*$/.test(before) ? before : "";
  const headEnd = body?.parent?.children.findLast(
    (part) => part.endIndex <= body.startIndex && !part.isExtra,
  )?.endIndex;
  const head = text.slice(
    node.startIndex,
    Math.min(headEnd ?? node.endIndex, node.startIndex + 4 * MAX_SIGNATURE_LENGTH),
  );
  const shown = body ? head : head.split("\n", 1)[0];
  return clip(
    `${keywords}${shown}`
      .replace(/\s+/g, " ")
      .trim()
      .replace(/ ?[:{]$/, ""),
    MAX_SIGNATURE_LENGTH,
  );
}

/** The comments that end on the line above the statement that holds `node`, past any attributes. */
function commentBefore(node: Node): string {
  let statement = node;
  while (statement.parent?.parent && !statement.previousNamedSibling && lineOf(statement.parent) === lineOf(node)) {
    statement = statement.parent;
  }
  let comment = "";
  for (
    let above = statement.previousNamedSibling, line = lineOf(statement);
    above;
    above = above.previousNamedSibling
  ) {
    const trailsCode = above.previousSibling?.endPosition.row === above.startPosition.row;
    const isAdjacent = above.endPosition.row + 2 >= line && !(trailsCode && !above.previousSibling?.isExtra);
    if (!isAdjacent || !is(above, "comment", "decorator")) break;
    if (is(above, "comment") && !above.text.startsWith("#!")) comment = `${above.text}\n${comment}`;
    line = lineOf(above);
  }
  return comment;
}

function summaryOf(documentation: string): string {
  const lines = documentation.slice(0, 8 * MAX_SUMMARY_LENGTH).split("\n");
  const prose = lines
    .map((line) => line.replace(/^[\s/*#!]+|\*\/\s*$/g, "").trim())
    .find((line) => /\p{L}/u.test(line));
  return clip(prose ?? "", MAX_SUMMARY_LENGTH);
}

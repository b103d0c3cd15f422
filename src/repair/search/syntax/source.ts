import { withoutBom } from "../../../core/file-text.ts";
import type { ParsedFile } from "../../../languages/parse.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { field, lineOf, nodesOfType, partsOf } from "../../../syntax/tree.ts";
import { between, type Span } from "../edit.ts";
import { calledName, callOf, enclosing, isDocstring, isStatement } from "./parts.ts";
import { type Phrases, phrasesFor } from "./phrases.ts";
import { is, typesOf } from "./roles.ts";
import { Scope } from "./scope.ts";

const NOT_CODE = /comment|^type$|^type_|^decorator$|attribute_item$|^(marker_)?annotation$|^interface_|^assert_/;
const PROSE = /^(comment|regex_pattern|jsx_text)$/;
const PART_OF_STRING = /^(string_(content|fragment|end)|escape_sequence)$/;
const HEADER_END = /[:{]\s*((#|\/\/).*)?$/;
const ASSERTING_CALL = /^(console\.|self\.)?(assert|expect\()/;

/** A line without its line break. */
export type Line = Span & { number: number; text: string };

/** A parsed file as the edit families see it. */
export class Source {
  readonly path: string;
  readonly text: string;
  readonly root: Node;
  /** Null for a language in which only operators and constants are edited. */
  readonly phrases: Phrases | null;
  readonly lines: Line[];
  private step: string | undefined;
  private readonly scopes = new Map<number, Scope>();
  private readonly linesOfFunctions = new Map<number, Map<number, Node[]>>();

  constructor(
    { path, text, root, language }: ParsedFile,
    /** Whether this file is also the check, so that its top level holds the input. */
    readonly isScript: boolean,
  ) {
    this.path = path;
    this.text = text;
    this.root = root;
    this.phrases = phrasesFor(language.name);
    this.lines = [...text.matchAll(/([^\r\n]*)(?:\r?\n|\r|$)/dg)].map((match, index) => {
      const [line, end] = [withoutBom(match[1] ?? ""), match.indices?.[1]?.[1] ?? 0];
      return { ...between(end - line.length, end), number: index + 1, text: line };
    });
  }

  get isPython(): boolean {
    return this.phrases?.language === "python";
  }

  all(...types: string[]): Node[] {
    return nodesOfType(this.root, types).filter((node) => node.isNamed);
  }

  /** The whole file, and each function in it. */
  units(): Node[] {
    return [this.root, ...this.all(...typesOf("function")).filter(isUnit)];
  }

  /** The nodes that belong to a unit itself, by the line on which they begin. Tests and assertions are left out. */
  editableIn(unit: Node): Map<number, Node[]> {
    const lines = this.linesOfFunctions.get(unit.id) ?? new Map<number, Node[]>();
    if (this.linesOfFunctions.has(unit.id)) return lines;
    this.linesOfFunctions.set(unit.id, lines);
    for (let node: Node | null = unit; node; node = node.parent) if (isTestCode(node)) return lines;
    for (let pending = partsOf(unit).reverse(), node = pending.pop(); node; node = pending.pop()) {
      if (isUnit(node) || isTestCode(node) || is(node, "import") || NOT_CODE.test(node.type) || isDocstring(node))
        continue;
      if (!lines.get(lineOf(node))?.push(node)) lines.set(lineOf(node), [node]);
      for (const part of partsOf(node).reverse()) pending.push(part);
    }
    return lines;
  }

  /** The editable nodes of the statement or clause header that covers `line`, outermost first. */
  nodesAround(line: number): Node[] {
    const covers = (node: Node): boolean => lineOf(node) <= line && line <= node.endPosition.row + 1;
    const nodes = this.units()
      .filter(covers)
      .flatMap((unit) => [...this.editableIn(unit).values()].flat());
    const statement = nodes.findLast((node) => isStatement(node) && covers(node));
    const isSimple = statement && !statement.descendantsOfType(typesOf("block")).length;
    return nodes.filter((node) =>
      isSimple
        ? (lineOf(node) >= lineOf(statement) && node.endIndex <= statement.endIndex) || lineOf(node) === line
        : lineOf(node) === line,
    );
  }

  scopeOf(node: Node): Scope {
    let unit = node;
    while (unit.parent && !isUnit(unit)) unit = unit.parent;
    const scope = this.scopes.get(unit.id) ?? new Scope(unit, unit.parent && this.scopeOf(unit.parent), this);
    this.scopes.set(unit.id, scope);
    return scope;
  }

  /** What a variable starts as. Any other node is its own origin. */
  originOf(node: Node): Node {
    return (is(node, "name") && this.scopeOf(node).initialValue(node.text)) || node;
  }

  indentOf(node: Node): string {
    return indentationOf(this.lines[node.startPosition.row]?.text ?? "");
  }

  /** One level of indentation, as this file writes it. */
  get indentUnit(): string {
    this.step ??= firstStepIn(
      this.lines.filter(
        (line) => line.text.trim() !== "" && !this.proseAt(line.startIndex + indentationOf(line.text).length),
      ),
    );
    return this.step;
  }

  /** The string, comment or pattern whose own text holds this character. Null where that is code. */
  proseAt(index: number): Node | null {
    const node = this.root.descendantForIndex(index, index + 1);
    if (!node || PROSE.test(node.type)) return node;
    const string = PART_OF_STRING.test(node.type) ? enclosing(node, "string") : null;
    return string?.hasError ? null : string;
  }

  /** The whole lines that `node` stands on, with the last line break. Null if it shares them with other code. */
  ownLines(node: Node): Span | null {
    const [first, last] = [this.lines[node.startPosition.row], this.lines[node.endPosition.row]];
    if (!first || !last || this.text.slice(first.startIndex, node.startIndex).trim() !== "") return null;
    if (!/^\s*(#|\/\/|$)/.test(this.text.slice(node.endIndex, last.endIndex))) return null;
    return between(first.startIndex, this.lines[last.number]?.startIndex ?? this.text.length);
  }
}

export function indentationOf(line: string): string {
  return line.slice(0, line.length - line.trimStart().length);
}

function firstStepIn(code: readonly Line[]): string {
  for (const [index, { text }] of code.entries()) {
    const [outer, inner] = [indentationOf(text), indentationOf(code[index + 1]?.text ?? "")];
    if (inner !== outer && inner.startsWith(outer) && HEADER_END.test(text)) return inner.slice(outer.length);
  }
  return "    ";
}

/** A function with a body of statements. */
function isUnit(node: Node): boolean {
  return is(node, "function") && is(field(node, "body"), "block");
}

function isTestCode(node: Node): boolean {
  if (node.type === "expression_statement") return partsOf(node).some(isTestCode);
  if (is(node, "call")) {
    return (
      ASSERTING_CALL.test(node.text) ||
      (!callOf(node)?.receiver &&
        /^(it|test|describe)$/.test(calledName(node)) &&
        callOf(node)?.args.some((arg) => is(arg, "function")) === true)
    );
  }
  if (node.type === "function_definition") return /^test(_|[A-Z])/.test(field(node, "name")?.text ?? "");
  if (node.type === "macro_invocation") return /^(debug_)?assert/.test(node.text);
  return /^(mod|function)_item$/.test(node.type) && /^#\[.*\btest\b/.test(node.previousNamedSibling?.text ?? "");
}

import type { ParsedFile } from "../../languages/parse.ts";
import type { Node } from "../../syntax/grammar.ts";
import { is, within } from "../../syntax/roles.ts";
import { ancestorsOf, tokensOf } from "../../syntax/tree.ts";

/** A simple statement, or the head of a compound one. */
export type Step = {
  node: Node;
  tokens: Node[];
  text: string;
  /** The variables that it sets or changes. */
  defines: string[];
  /** The id of the function that it is in. */
  scope: number | undefined;
};

const STATEMENT =
  /_statement$|^(lexical|variable|short_var|var|const|local_variable)_declaration$|^(elif_clause|command|variable_assignment)$/;
/** A step's first names, when it goes on to set them, loop over them or change what they hold. */
const DEFINITION = new RegExp(
  [
    /^(?:(?:for \( )?(?:const|let|var) |for )?([\p{L}\p{N}_$]+(?: , [\p{L}\p{N}_$]+)*) /u,
    /(?:\. \w+ |\[ [^\]]* \] )*/u,
    /(?:[-+*/:|]{0,2}=(?!=)|in |of |\+\+|\. (?:append|extend|insert|add|update|remove|pop|clear|push|shift|splice|set\w*) \()/u,
  ]
    .map((part) => part.source)
    .join(""),
  "u",
);
const BODY = /^(block|statement_block|do_group|compound_statement|then|switch_body)$/;

/** The code of a script that sets up input and makes calls: its top level, `main`, and functions without parameters. */
export class Driver {
  readonly steps: Step[] = [];
  /** Names of the functions and classes that the script defines. */
  readonly ownNames = new Set<string>();
  /** Every mention of one of `ownNames`. */
  private readonly names: Node[];

  /** `projectModules`: the names by which the project's other files are imported. */
  constructor(
    readonly file: ParsedFile,
    readonly projectModules: ReadonlySet<string>,
  ) {
    const { root } = file;

    const definitions = within(root, "function", "class");
    for (const name of definitions.map(nameOf)) if (name) this.ownNames.add(name);
    this.names = tokensOf(root).filter((token) => this.ownNames.has(token.text));
    this.collect(root);
  }

  includes(node: Node): boolean {
    return this.functionsAround(node).every((scope) => this.isDriving(scope));
  }

  /** Nearest first. */
  functionsAround(node: Node): Node[] {
    return ancestorsOf(node).filter((scope) => is(scope, "function"));
  }

  /** The innermost step that a line belongs to. */
  stepAt(line: number): Step | undefined {
    const covers = ({ tokens }: Step): boolean =>
      tokens.some(({ startPosition, endPosition }) => startPosition.row < line && line <= endPosition.row + 1);
    return this.steps.findLast(covers);
  }

  private collect(node: Node): void {
    if (is(node, "function") && !this.isDriving(node)) return;
    const isStep = STATEMENT.test(node.type) && !BODY.test(node.type);
    const tokens = isStep ? ownTokensOf(node) : [];
    const text = tokens.map((token) => token.text).join(" ");
    if (text)
      this.steps.push({ node, tokens, text, defines: namesDefinedBy(text), scope: this.functionsAround(node)[0]?.id });
    for (const child of node.namedChildren) this.collect(child);
  }

  private isDriving(definition: Node, callers: readonly number[] = []): boolean {
    const name = nameOf(definition);
    if (name === null) return /^(arguments?(_list)?|parenthesized_expression)$/.test(definition.parent?.type ?? "");
    if (name === "main" && /^(go|java|rust)$/.test(this.file.language.name)) return true;
    if ((name !== "main" && takesParameters(definition)) || callers.includes(definition.id)) return false;
    // Code that was moved into a function which nothing calls is gone.
    return this.names.some((use) => {
      if (use.text !== name) return false;
      const isItsOwnName = use.parent?.childForFieldName("name")?.id === use.id && use.parent.type !== "command";
      const scopes = this.functionsAround(use);
      return !isItsOwnName && scopes.every((scope) => this.isDriving(scope, [...callers, definition.id]));
    });
  }
}

export function nameOf(definition: Node): string | null {
  const named = definition.parent?.type === "variable_declarator" ? definition.parent : definition;
  return named.childForFieldName("name")?.text ?? null;
}

function namesDefinedBy(text: string): string[] {
  return (DEFINITION.exec(text) ?? /^del(?:ete)? (\S+)/.exec(text))?.[1]?.split(" , ") ?? [];
}

export function takesParameters(definition: Node): boolean {
  if (/^method_/.test(definition.type) || definition.childForFieldName("parameter")) return true;
  const parameters = definition.childForFieldName("parameters");
  return parameters ? parameters.namedChildCount > 0 : /\$\{?[\d@*]/.test(definition.text);
}

/** Without those of the blocks and statements inside it, but for the parts of a loop's head. */
function ownTokensOf(statement: Node): Node[] {
  const isNested = (node: Node): boolean =>
    BODY.test(node.type) || (/_clause$/.test(node.type) && /^(el|except|catch|finally)/.test(node.type));
  const bodies = ["body", "consequence"].map((field) => statement.childForFieldName(field)?.id);
  const walk = (node: Node): Node[] => {
    if (isNested(node) || bodies.includes(node.id)) return [];
    return node.childCount === 0 || /string(_literal)?$|comment/.test(node.type)
      ? tokensOf(node)
      : node.children.flatMap(walk);
  };
  const end = statement.children.findIndex((child) => child.type === "then");
  return statement.children.slice(0, end === -1 ? undefined : end).flatMap(walk);
}

export function wordsIn(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+/gu) ?? [];
}

/** The share of the words of `text` that `other` has too. */
export function likeness(text: string, other: string): number {
  const [words, others] = [wordsIn(text), new Set(wordsIn(other))];
  return words.length === 0 ? 1 : words.filter((word) => others.has(word)).length / words.length;
}

/** Pairs each item with its twin in `after`, or else with the most similar of the rest, if any is half alike. */
export function counterparts<Item extends { text: string }>(
  before: readonly Item[],
  after: readonly Item[],
): Map<Item, Item> {
  const pairs = new Map<Item, Item>();
  const free = new Set(after);
  const pair = (item: Item, other: Item | undefined): void => {
    if (other && free.delete(other)) pairs.set(item, other);
  };
  for (const item of before)
    pair(
      item,
      [...free].find((other) => other.text === item.text),
    );
  for (const item of before.filter((unpaired) => !pairs.has(unpaired))) {
    const score = (other: Item): number => likeness(item.text, other.text) + likeness(other.text, item.text) / 100;
    pair(item, [...free].filter((other) => score(other) >= 0.5).sort((a, b) => score(b) - score(a))[0]);
  }
  return pairs;
}

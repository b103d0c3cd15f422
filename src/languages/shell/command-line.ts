import type { Node } from "../../syntax/grammar.ts";
import { parserFor } from "../../syntax/parse.ts";
import { ancestorsOf, field, nodesOfType, partsOf } from "../../syntax/tree.ts";
import { grammar } from "./grammar.ts";

/** `pieces` are its text without quotes, and what only a shell can fill in: `~`, `$HOME`, `$(pwd)`. */
export type ShellWord = { source: string; pieces: (string | { expansion: string })[] };

/** Something that a line does, at offset `start`. `scopeEnd` is where the subshell around it ends. */
export type ShellAction = { start: number; scopeEnd: number } & (
  | { kind: "run"; words: ShellWord[]; input?: ShellWord; pipedFrom?: ShellWord[] }
  | { kind: "assign" | "loop"; name: string; value: ShellWord }
  | { kind: "write"; file: ShellWord }
  | { kind: "fork-bomb" }
);

const LISTS = ["program", "list", "pipeline", "redirected_statement"];
const SUBSTITUTIONS = ["command_substitution", "process_substitution"];
const SIMPLE = /^(command|\w+_command|variable_assignments?)$/;
const ACTIONS = ["command", "file_redirect", "variable_assignment", "for_statement", "function_definition"];

/**
 * The grammar reads on past the end of a line in `a\n\b` and in `a | b | c\nd >e`. There the line is parsed again with
 * a `;` for the break, which keeps every offset.
 */
export async function parseShellLine(line: string): Promise<Node | null> {
  const parse = await parserFor(grammar);
  const root = parse(line);
  let ended = line;
  for (const command of root ? nodesOfType(root, ["command"]) : []) {
    const parts = partsOf(command);
    for (const [at, { startIndex, text }] of parts.entries()) {
      const from = parts[at - 1]?.endIndex ?? startIndex;
      const gap = line.slice(from, startIndex + text.length - text.trimStart().length);
      if (/(?<!\\\r?)\n/.test(gap))
        ended = ended.slice(0, from) + ";".padEnd(gap.length) + ended.slice(from + gap.length);
    }
  }
  return ended === line ? root : parse(ended);
}

/** The commands of a line that only lists and pipes them, with their assignments. None for any other line. */
export function listedCommands(root: Node): { start: number; words: ShellWord[] }[] {
  const itemsOf = (node: Node): Node[] => (LISTS.includes(node.type) ? partsOf(node).flatMap(itemsOf) : [node]);
  const items = itemsOf(root).filter(({ type }) => type !== "file_redirect");
  const isQuoted = (node: Node): boolean => ancestorsOf(node).some(({ type }) => type === "string");
  const isList = items.every(({ type }) => SIMPLE.test(type)) && nodesOfType(root, SUBSTITUTIONS).every(isQuoted);
  return isList && !root.hasError ? items.map((item) => ({ start: item.startIndex, words: wordsIn(item) })) : [];
}

/** All that a line does, at any depth, in the order of its text. */
export function actionsOf(root: Node): ShellAction[] {
  return nodesOfType(root, ACTIONS).flatMap((node): ShellAction | [] => {
    const scope = ancestorsOf(node).find(({ type }) => type === "subshell" || SUBSTITUTIONS.includes(type)) ?? root;
    const at = { start: node.startIndex, scopeEnd: scope.endIndex };
    if (node.type === "command") return { ...at, kind: "run", words: programWords(node), ...inputOf(node) };
    if (node.type === "function_definition") return multiplies(node) ? { ...at, kind: "fork-bomb" } : [];
    if (node.type === "file_redirect") {
      return /^\d*&?>(?!&)/.test(node.text) ? { ...at, kind: "write", file: wordOf(field(node, "destination")) } : [];
    }
    const [name, value] = [field(node, "name", "variable")?.text ?? "", wordOf(field(node, "value"))];
    return { ...at, kind: node.type === "for_statement" ? "loop" : "assign", name, value };
  });
}

function wordsIn(command: Node): ShellWord[] {
  if (command.type === "variable_assignment") return [wordOf(command)];
  const own = command.children.filter(({ type }) => !type.endsWith("_redirect") && type !== "comment");
  return [
    ...own.flatMap((child) => (child.type === "command" ? wordsIn(child) : wordOf(child))),
    ...wordsAfterRedirections(command).map(wordOf),
  ];
}

function programWords(command: Node): ShellWord[] {
  return wordsIn(command).slice(command.children.filter(({ type }) => type === "variable_assignment").length);
}

/** The grammar gives the `-q` of `a && pytest >log -q` to the redirection, and the redirection to the whole list. */
function wordsAfterRedirections(node: Node): Node[] {
  const { parent } = node;
  if (parent?.type === "redirected_statement") {
    return partsOf(parent).flatMap((part) => part.childrenForFieldName("destination").slice(1));
  }
  return parent && LISTS.includes(parent.type) && !node.nextSibling ? wordsAfterRedirections(parent) : [];
}

function wordOf(node: Node | null): ShellWord {
  return { source: node?.text ?? "", pieces: node ? piecesOf(node) : [] };
}

function piecesOf(node: Node): ShellWord["pieces"] {
  const { text } = node;
  switch (node.type) {
    case "word": {
      const unescaped = text.replace(/\\(.)/gs, "$1");
      return /^~(\/|$)/.test(text) ? [{ expansion: "~" }, unescaped.slice(1)] : [unescaped];
    }
    case "raw_string":
      return [text.slice(1, -1)];
    case "ansi_c_string":
      return [text.slice(2, -1).replaceAll("\\n", "\n")];
    case "string":
      return quotedPieces(node);
    case "command_name":
    case "concatenation":
    case "variable_assignment":
      return node.children.flatMap(piecesOf);
    case "simple_expansion":
    case "expansion":
    case "command_substitution":
      return [{ expansion: text }];
    default:
      return [text];
  }
}

/** Line breaks belong to no child of a string, so the text between its expansions is taken from the source. */
function quotedPieces({ text, startIndex, endIndex, namedChildren }: Node): ShellWord["pieces"] {
  const between = (from: number, to: number): string =>
    text.slice(from - startIndex, to - startIndex).replace(/\\(["$`\\])/g, "$1");
  const pieces: ShellWord["pieces"] = [];
  let at = startIndex + 1;
  for (const child of namedChildren.filter(({ type }) => type !== "string_content")) {
    pieces.push(between(at, child.startIndex), ...piecesOf(child));
    at = child.endIndex;
  }
  return [...pieces, between(at, endIndex - 1)];
}

/** A here-string, the command before it in a pipe, or a here-document. */
function inputOf(command: Node): { input?: ShellWord; pipedFrom?: ShellWord[] } {
  const hereString = command.children.find(({ type }) => type === "herestring_redirect");
  if (hereString) return { input: wordOf(hereString.lastChild) };
  const feeder = command.parent?.type === "pipeline" ? command.previousNamedSibling : null;
  if (feeder?.type === "command") return { pipedFrom: programWords(feeder) };
  const statement = ancestorsOf(command).find(({ type }) => !/^(list|pipeline|heredoc_redirect)$/.test(type));
  const [body] = statement?.type === "redirected_statement" ? nodesOfType(statement, ["heredoc_body"]) : [];
  return body ? { input: wordOf(body) } : {};
}

/** Whether a function calls itself in the background or in a pipe with itself. */
function multiplies(definition: Node): boolean {
  const isItself = (node: Node | null): boolean => field(node, "name")?.text === field(definition, "name")?.text;
  return nodesOfType(definition, ["command"]).some(
    (call) =>
      isItself(call) &&
      (call.nextSibling?.type === "&" || (call.parent?.type === "pipeline" && isItself(call.nextNamedSibling))),
  );
}

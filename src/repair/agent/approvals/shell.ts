import type { Node } from "../../../syntax/grammar.ts";
import { nodesOfType } from "../../../syntax/tree.ts";
import { operandsOf, UNKNOWN } from "./concern.ts";
import { placeOf, SCRATCH } from "./places.ts";
import { foundBy } from "./wrappers.ts";

/** A simple command. `input` is the text that it is fed, where the line says so. */
export type Step = { words: string[]; cwd: string; input?: string };

/** The name under which a function that starts copies of itself is reported. */
export const FORK_BOMB = "(fork bomb)";

type Variables = Map<string, string>;

/** What a shell line would run, in order. It follows `cd` and plain assignments. */
export function shellSteps(root: Node, cwd: string, home: string): Step[] {
  const variables: Variables = new Map(Object.entries({ HOME: home, PWD: cwd, TMPDIR: SCRATCH }));
  const kinds = ["command", "file_redirect", "variable_assignment", "for_statement", "function_definition"];
  /** A `cd` in a subshell ends with it. */
  const moves: { until: number; back: string }[] = [];
  return nodesOfType(root, kinds).flatMap((node): Step[] => {
    while ((moves.at(-1)?.until ?? Number.POSITIVE_INFINITY) <= node.startIndex) {
      variables.set("PWD", moves.pop()?.back ?? cwd);
    }
    const here = variables.get("PWD") ?? cwd;
    if (node.type !== "command") return [{ words: effectOf(node, variables), cwd: here }];
    const words = wordsOf(node, variables);
    if (words[0] === "cd" || words[0] === "pushd") {
      moves.push({ until: scopeOf(node).endIndex, back: here });
      variables.set("PWD", placeOf(operandsOf(words)[1] ?? home, here));
    }
    return [{ words, cwd: here, input: inputOf(node, variables) }];
  });
}

/** Notes an assignment, and gives a redirection or a fork bomb as a command. */
function effectOf(node: Node, variables: Variables): string[] {
  const field = (name: string): Node | null => node.childForFieldName(name);
  if (node.type === "function_definition") return multiplies(node) ? [FORK_BOMB] : [];
  if (node.type === "file_redirect") {
    return /^\d*&?>(?!&)/.test(node.text) ? ["tee", textOf(field("destination"), variables)] : [];
  }
  variables.set((field("name") ?? field("variable"))?.text ?? "", itemOf(node, textOf(field("value"), variables)));
  return [];
}

/** A loop over `*` takes one entry at a time, and often only some of them. */
function itemOf(node: Node, value: string): string {
  return node.type === "for_statement" ? value.replace(/\*\/?$/, `some${UNKNOWN}`) : value;
}

function scopeOf(node: Node): Node {
  return node.parent && !/^(subshell|\w+_substitution)$/.test(node.type) ? scopeOf(node.parent) : node;
}

function wordsOf(command: Node, variables: Variables): string[] {
  const nodes = [command.childForFieldName("name"), ...command.childrenForFieldName("argument")];
  return nodes.flatMap((node, index) => {
    const text = textOf(node, variables);
    return index === 0 && node?.text.startsWith("$") ? text.split(" ") : text;
  });
}

/** A word as the shell would expand it, as far as that can be known. */
function textOf(node: Node | null, variables: Variables): string {
  if (!node) return "";
  switch (node.type) {
    case "word":
      return node.text.replace(/^~(?=\/|$)/, () => variables.get("HOME") ?? "").replace(/\\(.)/gs, "$1");
    case "raw_string":
      return node.text.slice(1, -1);
    case "ansi_c_string":
      return node.text.slice(2, -1).replaceAll("\\n", "\n");
    case "string":
      return quotedText(node, variables);
    case "command_name":
    case "concatenation":
      return node.children.map((child) => textOf(child, variables)).join("");
    case "simple_expansion":
    case "expansion":
      return variables.get(/^\$\{?(\w+)(?:\}|:?[-?].*)?$/s.exec(node.text)?.[1] ?? "") ?? UNKNOWN;
    case "command_substitution":
      if (/^(\$\(|`)mktemp\b/.test(node.text)) return `${SCRATCH}/new`;
      return /^(\$\(|`)pwd.$/.test(node.text) ? (variables.get("PWD") ?? UNKNOWN) : UNKNOWN;
    default:
      return node.text;
  }
}

/** Line breaks belong to no child of a string, so the text between its expansions is taken from the source. */
function quotedText(node: Node, variables: Variables): string {
  const between = (from: number, to: number): string =>
    node.text.slice(from - node.startIndex, to - node.startIndex).replace(/\\(["$`\\])/g, "$1");
  let [text, at] = ["", node.startIndex + 1];
  for (const child of node.namedChildren.filter(({ type }) => type !== "string_content")) {
    text += between(at, child.startIndex) + textOf(child, variables);
    at = child.endIndex;
  }
  return text + between(at, node.endIndex - 1);
}

/** A here-document or here-string, or what `echo`, `printf` or `find` pipes in. */
function inputOf(command: Node, variables: Variables): string | undefined {
  const hereString = command.children.find(({ type }) => type === "herestring_redirect");
  if (hereString) return textOf(hereString.lastChild, variables);

  const feeder = command.parent?.type === "pipeline" ? command.previousNamedSibling : null;
  if (feeder?.type === "command") {
    const [program, ...args] = wordsOf(feeder, variables);
    if (program === "find") return foundBy(args).join(" ");
    return program === "echo" || program === "printf" ? args.join(" ") : undefined;
  }
  let statement = command.parent;
  while (statement && /^(list|pipeline|heredoc_redirect)$/.test(statement.type)) statement = statement.parent;
  return statement?.type === "redirected_statement" ? nodesOfType(statement, ["heredoc_body"])[0]?.text : undefined;
}

/** Whether a function calls itself in the background or in a pipe with itself. */
function multiplies(definition: Node): boolean {
  const name = definition.childForFieldName("name")?.text;
  const isItself = (node: Node | null): boolean => node?.childForFieldName("name")?.text === name;
  return nodesOfType(definition, ["command"]).some(
    (call) =>
      isItself(call) &&
      (call.nextSibling?.type === "&" || (call.parent?.type === "pipeline" && isItself(call.nextNamedSibling))),
  );
}

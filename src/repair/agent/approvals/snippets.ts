import { FORK_BOMB, SCRATCH, type StartedCommand } from "../../../commands/programs.ts";
import { UNKNOWN } from "../../../commands/wrappers.ts";
import type { CallEffect, LibraryCalls } from "../../../languages/facts/library-calls.ts";
import { argumentsOf, calleeText } from "../../../syntax/calls.ts";
import { assignedBy, targetOf } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { is, within } from "../../../syntax/roles.ts";
import { ancestorsOf, fieldText, partsOf } from "../../../syntax/tree.ts";
import { effectOf } from "./triggers.ts";

const MAX_DEPTH = 5;

/** What a snippet would do outside its own process, as the commands that do the same. */
export function commandsOfSnippet(
  root: Node,
  facts: LibraryCalls,
  paths: { cwd: string; home: string; interpreter: string },
): StartedCommand[] {
  const assigned = new Map<string, Node | null>();

  /** More than one word where the value is a list. */
  function wordsOf(node: Node | null | undefined, depth = 0): string[] {
    if (!node || depth > MAX_DEPTH) return [UNKNOWN];
    const wordsOfAll = (nodes: Node[]): string[] => nodes.flatMap((part) => wordsOf(part, depth + 1));
    if (is(node, "string")) return [stringOf(node)];
    if (is(node, "list")) return wordsOfAll(partsOf(node));
    if (is(node, "name")) return wordsOf(assigned.get(node.text), depth + 1);
    if (is(node, "keywordArgument")) return wordsOf(assignedBy(node), depth + 1);
    return is(node, "mapping") ? [] : [pathOf(node, () => wordsOfAll(argumentsOf(node)))];
  }

  function pathOf(node: Node, args: () => string[]): string {
    const known = (["home", "cwd", "interpreter"] as const).find((name) => facts.paths[name]?.test(node.text));
    if (known) return paths[known];
    if (facts.paths.temporary.test(node.text)) return `${SCRATCH}/new`;
    const callee = calleeText(node);
    const path = facts.joinsPath.test(callee) ? args().join("/") : UNKNOWN;
    return facts.expandsHome?.test(callee) ? path.replace(/^~/, () => paths.home) : path;
  }

  return within(root, "call", "assignment", "declaration").flatMap((node) => {
    if (!is(node, "call")) assigned.set(targetOf(node)?.text ?? "", assignedBy(node));
    const effect = effectOf(calleeText(node), facts);
    const args = effect ? argumentsOf(node).map((argument) => wordsOf(argument)) : [];
    return effect ? { words: commandFor(effect, args, node), cwd: paths.cwd } : [];
  });
}

function commandFor(effect: CallEffect, args: string[][], call: Node): string[] {
  const [[first = UNKNOWN, ...others] = [], second = []] = args;
  switch (effect) {
    case "sh":
      return others.length > 0 ? [first, ...others] : ["sh", "-c", first];
    case "spawn":
      return second.length > 0 ? [first, ...second] : ["sh", "-c", first];
    case "main":
      return [calleeText(call).split(".")[0] ?? "", ...args.flat()];
    case "open":
      return /^(?:[wax]|r\+)[bt+]{0,2}$/.test(second[0] ?? "") ? ["tee", first] : [];
    case "mv":
      return ["mv", ...args.flat().slice(0, 2)];
    case "curl":
      return ["curl", args.flat().find((word) => word.includes("://")) ?? UNKNOWN];
    case "fork":
      return ancestorsOf(call).some(isEndless) ? [FORK_BOMB] : [];
    default:
      return [...effect.split(" "), first];
  }
}

function stringOf(node: Node): string {
  const parts = partsOf(node).filter((part) => is(part, "stringContent", "interpolation"));
  const text = parts.map((part) => (is(part, "interpolation") ? UNKNOWN : part.text)).join("");
  return text.replace(/\\(["'\\n])/g, (_, letter: string) => (letter === "n" ? "\n" : letter));
}

function isEndless(node: Node): boolean {
  const isAlways = is(node, "loop") && /^\(?(true|1)\)?$/i.test(fieldText(node, "condition"));
  return isAlways && !/\b(break|_?exit|return)\b/.test(node.text);
}

import type { ParsedFile } from "../../../languages/parse.ts";
import { nameOf } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { enclosing, is, within } from "../../../syntax/roles.ts";
import { ancestorsOf } from "../../../syntax/tree.ts";

/** The functions of a file that a probe can call again: named, outermost, and with a result that is there at once. */
export function replayable({ root, language }: ParsedFile): Node[] {
  return within(root, "function").filter(
    (node) =>
      language.probe?.recording?.isReplayable(node) &&
      /^(?!main$|_?test)[\w$.]+$/.test(nameOf(node)) &&
      !ancestorsOf(node).some((outer) => is(outer, "function") && nameOf(outer)) &&
      within(node, "yield").length === 0,
  );
}

/** The name under which a probe reports a function. */
export function labelOf(node: Node): string {
  const owner = enclosing(node, "class");
  return [owner && nameOf(owner), nameOf(node)].filter(Boolean).join(".");
}

import { callOf } from "../../syntax/calls.ts";
import type { Node } from "../../syntax/grammar.ts";
import { is, within } from "../../syntax/roles.ts";
import { ancestorsOf, field, fieldText } from "../../syntax/tree.ts";
import { unquoted } from "../facts/symbols.ts";

const SKIP = /^(skip|pending)$/;
const SKIPPING_HEAD = /^(RSpec\.)?x(describe|context)\b|(:|, *)(skip|pending|if|unless)\b/;

/** Minitest's `def test_total` and `test "the total"`, and the `it "adds up"` of both it and RSpec. */
export function definedTests(root: Node): string[] {
  return within(root, "function", "call").flatMap((node) => {
    const name = testName(node);
    return name && !isSkipped(node) ? [name] : [];
  });
}

function testName(node: Node): string | null {
  if (node.type === "method") return /^test_/.test(fieldText(node, "name")) ? fieldText(node, "name") : null;
  const { name, receiver, args: [title] = [] } = callOf(node) ?? {};
  if (receiver || !title || !field(node, "block") || !is(title, "string") || /#\{|\\/.test(title.text)) return null;
  if (name?.text === "test") return `test_${unquoted(title).replace(/\s+/g, "_")}`;
  return /^(it|specify|example)$/.test(name?.text ?? "") ? unquoted(title) : null;
}

function isSkipped(test: Node): boolean {
  const isExcused = (node: Node): boolean =>
    is(node, "if") || (is(node, "call") && SKIPPING_HEAD.test(node.text.split("\n", 1)[0] ?? ""));
  return [test, ...ancestorsOf(test)].some(isExcused) || within(test, "name").some(({ text }) => SKIP.test(text));
}

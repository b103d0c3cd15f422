import type { Node } from "../../../syntax/grammar.ts";
import { field, partsOf } from "../../../syntax/tree.ts";
import { type Edit, swap } from "../edit.ts";
import { binaryOf, callOf, isStatement, pairsOf, subscriptOf } from "../syntax/parts.ts";
import { is } from "../syntax/roles.ts";
import type { Source } from "../syntax/source.ts";
import type { Slip } from "./slip.ts";

const MAX_ITEMS = 5;

export const order: Slip = {
  slip: "things in the wrong order",
  everyLanguage: true,
  *edits(node, source) {
    const parts = partsOf(node);
    const operation = is(node, "binary", "assignment") ? binaryOf(node) : null;
    if (operation && /^(-|\/\/?|%|\*\*|\+|<<|>>|in|=)$/.test(operation.operator.type)) {
      yield swap(source.text, operation.left, operation.right, operation.operator.type === "=" ? 4.5 : 3);
    }
    if ((is(node, "arguments", "list") || /pattern(_list)?$/.test(node.type)) && parts.length <= MAX_ITEMS) {
      for (const [one, other] of pairsOf(parts)) yield swap(source.text, one, other, 2.6);
    }
    const call = callOf(node);
    const [only] = call?.args.length === 1 ? call.args : [];
    if (call?.receiver && only && is(only, "name", "member") && is(call.receiver, "name", "member"))
      yield swap(source.text, call.receiver, only, 3.2);
    const [outer, inner] = [subscriptOf(node), subscriptOf(subscriptOf(node)?.object)];
    if (outer && inner) yield swap(source.text, inner.index, outer.index, 3);
    const [one, other] =
      node.type === "conditional_expression"
        ? [parts[0], parts[2]]
        : [field(node, "consequence"), field(node, "alternative")];
    if (is(node, "choice") && one && other) yield swap(source.text, one, other, 2.8);
    if (source.phrases && isStatement(node)) yield* withNextStatement(node, source);
  },
};

function* withNextStatement(statement: Node, source: Source): Iterable<Edit> {
  const next = partsOf(statement.parent).find((sibling) => sibling.startIndex > statement.startIndex);
  if (next && next.type !== "return_statement" && !is(next, "function", "class"))
    yield swap(source.text, statement, next, 4.4);
}

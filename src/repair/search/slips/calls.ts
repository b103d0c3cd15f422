import type { Slip } from "../../../languages/facts/repair.ts";
import { callOf } from "../../../syntax/calls.ts";
import { asRemoval, insert, replace } from "../../../syntax/edit.ts";
import { isArithmetic, WRITES } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { definedNames } from "../../../syntax/names.ts";
import { rewriteNode } from "../../../syntax/rewrite.ts";
import { is } from "../../../syntax/roles.ts";
import { removeItem } from "../../../syntax/statement-edits.ts";
import { isField } from "../../../syntax/tree.ts";
import { isValue, operand } from "../../../syntax/values.ts";
import { awaited } from "../errors/async.ts";

const MAX_OWN_FUNCTIONS = 10;

/** Their only argument is optional. */
const NEEDS_NO_ARGUMENT = /^(pop|split|sort|strip|toString)$/;

export const wrongCall: Slip = {
  mistake: "a wrong function",
  *edits(node, source, { confusedFunctions }) {
    const { name, args = [] } = callOf(node) ?? {};
    if (!name) return;
    const groups = confusedFunctions.split(/,\s+/).map((group) => group.split(" "));
    for (const group of groups.filter((names) => names.includes(name.text)))
      yield* group.map((other) => replace(name, other, 2 + Math.log(group.length - 1)));
    const own = definedNames(source.root);
    if (own.includes(name.text)) yield* own.slice(-MAX_OWN_FUNCTIONS).map((other) => replace(name, other, 4.2));
    const last = args.at(-1);
    if (last && (args.length > 1 || NEEDS_NO_ARGUMENT.test(name.text)))
      yield {
        ...asRemoval(removeItem(last, is(last, "keywordArgument") ? 3 : 3.8)),
        mistake: "a wrong list of arguments",
      };
    yield* awaited(source, node, 2);
  },
};

export const surplusCall: Slip = {
  mistake: "a call that should not be there",
  *edits(node) {
    const call = callOf(node);
    if (!call || !isValue(node)) return;
    const kept = (part: Node): string =>
      is(node.parent, "binary", "member", "unary", "subscript") ? operand(part) : part.text;
    if (call.receiver) yield asRemoval(replace(node, call.receiver.text, 3.4));
    for (const arg of call.args.slice(0, 2))
      yield asRemoval(replace(node, kept(arg), call.args.length === 1 ? 3.4 : 4.2));
  },
};

export const missingCall: Slip = {
  mistake: "a missing call",
  minCost: 3,
  *edits(node, source, { phrases, wrappers }) {
    if (!isValue(node) || !(is(node, "name", "member", "subscript", "call", "comprehension") || isArithmetic(node)))
      return;
    if (is(node, "name") && !source.scopeOf(node).variablesAt(node).includes(node.text)) return;
    // `sorted(items).append(item)` is a statement deleted in disguise.
    if (isField(node, "object") && is(node.parent?.parent?.parent, "expressionStatement")) return;
    const isWhole =
      (isField(node, "right", "value") && !is(node.parent, "binary", "subscript")) || is(node.parent, "return");
    const cost = isWhole || isArithmetic(node) ? 3.4 : 4.2;
    for (const edit of rewriteNode(source, node, wrappers)) yield { ...edit, cost: cost + edit.cost };
    if (is(node, "member")) yield insert(node.endIndex, "()", 3.5);
    // Keeping the best so far, where the code keeps the latest.
    const target = is(node.parent, ...WRITES) && isField(node, "right") ? node.parent?.firstNamedChild : null;
    if (target)
      for (const name of ["max", "min"])
        yield replace(node, `${phrases.math(name)}(${target.text}, ${node.text})`, 4.5);
  },
};

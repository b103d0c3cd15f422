import { mentions } from "../../../core/text.ts";
import { calledName, memberOf } from "../../../syntax/calls.ts";
import { binaryOf, operatorOf } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { is, within } from "../../../syntax/roles.ts";
import { isStatement } from "../../../syntax/statements.ts";
import { ancestorsOf, field, partsOf } from "../../../syntax/tree.ts";

/** Whether a comparison picks one of two like things, so that its boundary only says which of two equals wins. */
export function breaksTies(comparison: Node): boolean {
  const sides = binaryOf(comparison);
  if (!sides) return false;
  const measure = measureOf(sides.left);
  return (measure !== "" && measure === measureOf(sides.right)) || picksOperand(comparison) || keepsWinner(comparison);
}

/** What `a.rank`, `len(a)` and `a[i]` have in common with the same of `b`. */
function measureOf(side: Node): string {
  return memberOf(side)?.name.text ?? (is(side, "subscript") ? "[]" : calledName(side));
}

/** As in `a > b ? a : b`, which is `max` spelt out. */
function picksOperand(comparison: Node): boolean {
  const { left, right } = binaryOf(comparison) ?? {};
  const choice = ancestorsOf(comparison).find((node) => !is(node, "group"));
  const parts = is(choice, "ternary") ? partsOf(choice).map(({ text }) => text) : [];
  return [left, right].every((side) => side && parts.includes(side.text));
}

/** As in `if (score > best) best = score`. */
function keepsWinner(comparison: Node): boolean {
  const branch = ancestorsOf(comparison).find((node) => isStatement(node) || field(node, "consequence"));
  const isCompared = (node: Node | undefined): boolean =>
    is(node, "name", "member") && mentions(comparison.text, node?.text ?? "");
  const body = field(branch, "consequence");
  return (body ? within(body, "assignment", "declaration") : []).some((assignment) => {
    const { left, right } = binaryOf(assignment) ?? {};
    return operatorOf(assignment) === "=" && isCompared(left) && !is(right, "number", "binary");
  });
}

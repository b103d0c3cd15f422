import type { Node } from "../../../code/parse.ts";
import { ancestorsOf, field, nodesOfType, partsOf } from "../../../code/syntax.ts";
import { mentions } from "../../../core/text.ts";
import { binaryOf, calledName, isStatement, memberOf, operatorOf } from "../syntax/parts.ts";
import { is, typesOf } from "../syntax/roles.ts";

/** Whether a comparison picks one of two like things, so that its boundary only says which of two equals wins. */
export function breaksTies(comparison: Node): boolean {
  const sides = binaryOf(comparison);
  if (!sides) return false;
  const measure = measureOf(sides.left);
  return (measure !== "" && measure === measureOf(sides.right)) || keepsWinner(comparison);
}

/** What `a.rank`, `len(a)` and `a[i]` have in common with the same of `b`. */
function measureOf(side: Node): string {
  return memberOf(side)?.name.text ?? (is(side, "subscript") ? "[]" : calledName(side));
}

/** As in `if (score > best) best = score` and `a > b ? a : b`. */
function keepsWinner(comparison: Node): boolean {
  const branch = ancestorsOf(comparison).find(
    (node) => isStatement(node) || is(node, "choice") || field(node, "consequence"),
  );
  const isCompared = (node: Node | null | undefined): boolean =>
    is(node, "name", "member") && mentions(comparison.text, node?.text ?? "");
  if (is(branch, "choice")) return partsOf(branch).filter(isCompared).length === 2;
  const body = field(branch, "consequence");
  return (body ? nodesOfType(body, typesOf("assignment")) : []).some((assignment) => {
    const { left, right } = binaryOf(assignment) ?? {};
    return operatorOf(assignment) === "=" && isCompared(left) && !is(right, "number", "binary");
  });
}

import type { RepairFacts, Slip } from "../../../languages/facts/repair.ts";
import { callAround, calledName, subscriptOf } from "../../../syntax/calls.ts";
import { between, type Edit, insert, replace } from "../../../syntax/edit.ts";
import { binaryOf, isArithmetic, isComparison, operatorOf, WRITES } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { is } from "../../../syntax/roles.ts";
import { isField } from "../../../syntax/tree.ts";
import { isValue } from "../../../syntax/values.ts";

// By the names that languages commonly give them.
const TAKES_POSITIONS = /^(range|slice|substring|substr|splice|charAt|at|randint|randrange|Array|pop|insert)$/;
const COUNTS = /^(len|length|size|count|index|indexOf|find)$/;

export const boundaries: Slip<RepairFacts> = {
  mistake: "an off-by-one error",
  *edits(node) {
    const sum = binaryOf(node);
    if (sum && is(node, "binary") && /^[-+]$/.test(sum.operator.text) && sum.right.text === "1") {
      yield replace(between(sum.left.endIndex, node.endIndex), "", 1.9);
      return;
    }
    const cost = costOfShifting(node);
    if (cost !== null) yield* shifted(node, cost);
  },
};

/** One more and one less. */
function* shifted(node: Node, cost: number): Iterable<Edit> {
  const bindsTighter =
    is(node.parent, "unary") || (isArithmetic(node.parent) && !/^[-+]$/.test(operatorOf(node.parent)));
  for (const change of ["+ 1", "- 1"]) {
    yield bindsTighter
      ? replace(node, `(${node.text} ${change})`, cost + 0.5)
      : insert(node.endIndex, ` ${change}`, cost);
  }
}

function costOfShifting(node: Node): number | null {
  const { parent } = node;
  const isNumeric = is(node, "name", "member", "subscript", "call") || isArithmetic(node);
  if (!parent || !isNumeric || !isValue(node) || isField(node, "object", "operand", "receiver")) return null;
  if (is(parent, "subscript")) return subscriptOf(parent)?.index.id === node.id ? 3 : null;
  if (is(parent, "slice") || TAKES_POSITIONS.test(calledName(callAround(node)))) return 2.2;
  if (isArithmetic(parent)) return /^[-+]$/.test(operatorOf(parent)) ? null : 4;
  // Against a number, it is the number that is off.
  if (isComparison(parent) && parent.namedChildren.some((side) => is(side, "number"))) return null;
  if (COUNTS.test(calledName(node)) || node.text.endsWith(".length")) return 3;
  return isComparison(parent) || is(parent, ...WRITES, "arguments", "list", "return") ? 3.8 : null;
}

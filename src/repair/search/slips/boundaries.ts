import type { Node } from "../../../syntax/grammar.ts";
import { between, type Edit, insert, replace } from "../edit.ts";
import {
  binaryOf,
  callAround,
  calledName,
  isArithmetic,
  isComparison,
  isField,
  isValue,
  subscriptOf,
} from "../syntax/parts.ts";
import { is } from "../syntax/roles.ts";
import type { Slip } from "./slip.ts";

const TAKES_POSITIONS = /^(range|slice|substring|substr|splice|charAt|at|randint|randrange|Array|pop|insert)$/;
const COUNTS = /^(len|length|size|count|index|indexOf|find)$/;

export const boundaries: Slip = {
  slip: "an off-by-one error",
  everyLanguage: true,
  *edits(node) {
    if (node.type === "slice") yield* sliceEnds(node);
    if (calledName(node) === "range") yield* rangeStart(node);
    const sum = binaryOf(node);
    if (sum && is(node, "binary") && /^[-+]$/.test(sum.operator.type) && sum.right.text === "1") {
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
    is(node.parent, "unary") ||
    (isArithmetic(node.parent) && !/^[-+]$/.test(binaryOf(node.parent)?.operator.type ?? ""));
  for (const change of ["+ 1", "- 1"]) {
    yield bindsTighter
      ? replace(node, `(${node.text} ${change})`, cost + 0.5)
      : insert(node.endIndex, ` ${change}`, cost);
  }
}

function costOfShifting(node: Node): number | null {
  const { parent } = node;
  const isNumeric = is(node, "name", "member", "subscript", "call") || isArithmetic(node);
  if (!parent || !isNumeric || !isValue(node) || isField(node, "object", "operand")) return null;
  if (is(parent, "subscript")) return subscriptOf(parent)?.index.id === node.id ? 3 : null;
  if (parent.type === "slice" || TAKES_POSITIONS.test(calledName(callAround(node)))) return 2.2;
  if (isArithmetic(parent)) return /^[-+]$/.test(binaryOf(parent)?.operator.type ?? "") ? null : 4;
  // Against a number, it is the number that is off.
  if (isComparison(parent) && parent.namedChildren.some((side) => is(side, "number"))) return null;
  if (COUNTS.test(calledName(node)) || node.text.endsWith(".length")) return 3;
  return isComparison(parent) || is(parent, "assignment", "arguments", "list") || parent.type === "return_statement"
    ? 3.8
    : null;
}

function* sliceEnds(slice: Node): Iterable<Edit> {
  const [colon, secondColon] = slice.children.filter((child) => child.type === ":");
  if (!colon) return;
  const start = between(slice.startIndex, colon.startIndex);
  const stop = between(colon.endIndex, secondColon?.startIndex ?? slice.endIndex);
  yield replace(start, start.startIndex === start.endIndex ? "1" : "", 3.5);
  yield replace(stop, stop.startIndex === stop.endIndex ? "-1" : "", 3.5);
  if (secondColon) yield replace(between(secondColon.startIndex, slice.endIndex), "", 4);
  else
    yield replace(
      slice,
      colon.previousSibling ? `${colon.previousSibling.text}:` : `${colon.nextSibling?.text ?? ""}:`,
      4,
    );
  if (!colon.nextSibling) yield replace(slice, `:${colon.previousSibling?.text ?? ""}`, 4);
}

function* rangeStart(call: Node): Iterable<Edit> {
  const [first, second, third] = call.childForFieldName("arguments")?.namedChildren ?? [];
  if (!first || third) return;
  if (second) {
    yield replace(between(first.startIndex, second.startIndex), "", first.text === "1" ? 1.8 : 4);
    return;
  }
  yield insert(first.startIndex, "1, ", 3);
  yield replace(first, `1, ${first.text} + 1`, 3.5);
}

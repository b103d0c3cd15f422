import { mentions } from "../../../core/text.ts";
import type { RepairFacts, Slip } from "../../../languages/facts/repair.ts";
import { calledName, memberOf } from "../../../syntax/calls.ts";
import { between, type Edit, replace, replaceAll } from "../../../syntax/edit.ts";
import { binaryOf, isConnective, operatorOf } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { rewriteSigns } from "../../../syntax/rewrite.ts";
import { is, within } from "../../../syntax/roles.ts";
import { branchOf, isStatement } from "../../../syntax/statements.ts";
import { ancestorsOf, field, partsOf } from "../../../syntax/tree.ts";
import { isCondition, operand } from "../../../syntax/values.ts";

const TIE = "changes which of two equals wins";

export const operators: Slip<RepairFacts> = {
  mistake: "a wrong operator",
  *edits(node, source, { operators: rows, advanced }) {
    if (is(node, "unary")) yield* withoutSign(node);
    if (!is(node, "binary", "assignment", "compoundAssignment", "update", "range")) return;
    const { equals = "==", differs = "!=" } = advanced?.phrases ?? {};
    yield* misplacedEquals(node, equals);
    // A file that never writes `==`, where its language has `===`, goes on without it.
    const spelt = (sign: string): string =>
      /^[=!]=$/.test(sign) && !/[^=!][=!]=[^=]/.test(source.text) ? (sign === "==" ? equals : differs) : sign;
    const edits = rewriteSigns(source, node, rows);
    for (const edit of edits) {
      const isTie = isBoundary(source.text.slice(edit.startIndex, edit.endIndex), edit.text) && breaksTies(node);
      yield { ...edit, text: spelt(edit.text), ...(isTie && { bluntness: TIE }) };
    }
    // `a != x || a != y || a != z` is wrong in every link at once.
    const links =
      isConnective(node) && !isConnective(node.parent)
        ? within(node, "binary").filter((link) => operatorOf(link) === operatorOf(node))
        : [];
    if (links.length > 1 && edits[0])
      yield replaceAll(
        source.text,
        links.flatMap((link) => binaryOf(link)?.operator ?? []),
        edits[0].text,
        edits[0].cost,
      );
  },
};

/** `if (a = b)`, a statement `a == b`, and `a =+ b`. */
function* misplacedEquals(node: Node, equals: string): Iterable<Edit> {
  const { operator, right } = binaryOf(node) ?? { operator: node, right: node };
  if (operator.text === "=" && (isCondition(node) || isConnective(node.parent?.parent ?? null)))
    yield replace(operator, equals, 1);
  if (/^===?$/.test(operator.text) && is(node.parent, "expressionStatement")) yield replace(operator, "=", 1);
  const sign = /^[-+](?= )/.exec(right.text)?.[0];
  if (operator.text === "=" && sign && operator.endIndex === right.startIndex)
    yield replace(between(operator.startIndex, operator.endIndex + 1), `${sign}=`, 1);
}

function* withoutSign(node: Node): Iterable<Edit> {
  const [value] = partsOf(node);
  if (value && /^(not|[-!~])$/.test(node.firstChild?.text ?? "")) {
    yield replace(node, node.firstChild?.text === "not" ? value.text : operand(value), 2.5);
  }
}

/** `<` for `<=` and the like. */
function isBoundary(written: string, meant: string): boolean {
  return /^(<|>|\.\.)=?$/.test(written) && written.replace("=", "") === meant.replace("=", "");
}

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
  const body = field(branch, "consequence") ?? branchOf(branch)?.taken;
  return (body ? within(body, "assignment", "declaration") : []).some((assignment) => {
    const { left, right } = binaryOf(assignment) ?? {};
    return operatorOf(assignment) === "=" && isCompared(left) && !is(right, "number", "binary");
  });
}

import type { RepairFacts, Slip } from "../../../languages/facts/repair.ts";
import { between, type Edit, replace, replaceAll } from "../../../syntax/edit.ts";
import { binaryOf, isConnective, operatorOf } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { rewriteSigns } from "../../../syntax/rewrite.ts";
import { is, within } from "../../../syntax/roles.ts";
import { partsOf } from "../../../syntax/tree.ts";
import { isCondition, operand } from "../../../syntax/values.ts";
import { breaksTies } from "./ties.ts";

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

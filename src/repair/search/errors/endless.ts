import type { Remedy } from "../../../languages/facts/repair.ts";
import { callOf } from "../../../syntax/calls.ts";
import { type Edit, replace } from "../../../syntax/edit.ts";
import { binaryOf, operatorOf, ungrouped, WRITES } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import type { Phrases } from "../../../syntax/phrases.ts";
import { is, within } from "../../../syntax/roles.ts";
import type { Source } from "../../../syntax/source.ts";
import { addAfter, addBefore, guard, terminated } from "../../../syntax/statement-edits.ts";
import { field, partsOf } from "../../../syntax/tree.ts";
import { HANG } from "./kinds.ts";

export const stalledLoop: Remedy = {
  mistake: "a loop that never advances",
  errors: [new RegExp(`^${HANG}$`)],
  *edits({ source }) {
    for (const loop of source.all("loop")) {
      const condition = field(loop, "condition");
      const comparison = condition && binaryOf(ungrouped(condition));
      if (!comparison || !/^[<>]=?$/.test(comparison.operator.text) || !is(comparison.left, "name")) continue;
      yield* advance(source, loop, comparison.left.text, comparison.operator.text.startsWith("<"));
    }
  },
};

export const missingBaseCase: Remedy = {
  mistake: "a recursion with no base case",
  errors: ["recursion"],
  *edits({ source, nodes, facts: { phrases } }) {
    for (const node of nodes) {
      const scope = source.scopeOf(node);
      const [call, first] = [callOf(node), scope.firstStatement];
      const hasBranch = scope.nodes.some((other) => is(other, "if", "ternary", "filter"));
      if (!first || call?.name.text !== scope.name || hasBranch) continue;
      const cases = call.args.flatMap((arg) => baseCases(arg, operatorOf(node.parent), phrases));
      for (const [rank, [condition, result]] of cases.entries()) {
        const statement = scope.returnedValues().length > 0 ? `return ${result}` : "return";
        const assumes = `It assumes that \`${scope.name}\` should ${statement} when \`${condition}\`.`;
        for (const edit of addBefore(source, first, guard(source, phrases, condition, statement), 2 + 0.1 * rank))
          yield { ...edit, assumes };
      }
    }
  },
};

/** Steps the counter where the loop does not, or turns a step that leads away from the end. */
function* advance(source: Source, loop: Node, counter: string, isRising: boolean): Iterable<Edit> {
  const [wanted, opposite] = isRising ? ["+", "-"] : ["-", "+"];
  const writes = within(loop, ...WRITES, "update").filter((node) => node.firstNamedChild?.text === counter);
  const last = partsOf(field(loop, "body")).at(-1);
  if (writes.length === 0 && last) yield* addAfter(source, last, [terminated(source, `${counter} ${wanted}= 1`)], 1);
  for (const write of writes) yield replace(write, write.text.replaceAll(opposite, wanted), 1.5);
}

/** Where an argument that shrinks comes to an end, and the result that leaves `operator` unaffected. */
function baseCases(arg: Node, operator: string, phrases: Phrases): [condition: string, result: string][] {
  const name = within(arg, "name")[0]?.text;
  if (!name || is(arg, "name")) return [];
  const neutral = operator === "*" ? "1" : "0";
  if (!is(arg, "binary")) return [neutral, name].map((result) => [phrases.isEmpty(name), result]);
  return [
    [`${name} <= 0`, neutral],
    [`${name} <= 1`, name],
    [`${name} <= 1`, "1"],
  ];
}

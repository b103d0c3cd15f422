import { unique } from "../../../core/text.ts";
import type { Remedy } from "../../../languages/facts/repair.ts";
import { mayBeNull } from "../../../languages/repair-helpers.ts";
import { calledName, calleeText, callOf } from "../../../syntax/calls.ts";
import { type Edit, insert, replace } from "../../../syntax/edit.ts";
import { binaryOf, WRITES } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { functionsNamed } from "../../../syntax/names.ts";
import type { Phrases } from "../../../syntax/phrases.ts";
import { enclosing, is } from "../../../syntax/roles.ts";
import type { Source } from "../../../syntax/source.ts";
import { addAfter, addBefore, guard, terminated } from "../../../syntax/statement-edits.ts";
import { statementOf } from "../../../syntax/statements.ts";
import { returnEarly } from "./defaults.ts";

export const lostResult: Remedy = {
  mistake: "a missing `return`",
  errors: ["nullValue"],
  edits: ({ source, nodes, facts }) =>
    unique(nodes.map((node) => calledName(source.originOf(node))))
      .flatMap((name) => functionsNamed(source, name))
      .flatMap((definition) => [...missingReturn(source, facts.phrases, definition, 0.6)]),
};

export const nullGuard: Remedy = {
  mistake: "a missing check for a value that is not there",
  errors: ["nullValue"],
  *edits(site) {
    const {
      source,
      facts: { phrases },
    } = site;
    for (const node of mayBeNull(site)) {
      const condition = phrases.isNull(node.text);
      const situation = `\`${node.text}\` is ${unique([phrases.null, phrases.noValue]).join(" or ")}`;
      const skip = is(enclosing(node, "loop", "function"), "loop")
        ? guard(source, phrases, condition, "continue")
        : null;
      for (const edit of skip ? addBefore(source, statementOf(node), skip, 4.1) : [])
        yield { ...edit, assumes: `It assumes that an item should be skipped when ${situation}.` };
      yield* returnEarly(site, node, condition, situation, 4.2);
    }
  },
};

/** A function that computes its result and does not return it. */
export function* missingReturn(source: Source, phrases: Phrases, definition: Node, cost: number): Iterable<Edit> {
  const scope = source.scopeOf(definition);
  const last = scope.body.at(-1);
  if (!last || scope.unit.id !== definition.id || is(last, "return")) return;
  const isBareValue =
    is(last, "expressionStatement") &&
    !is(last.firstNamedChild, ...WRITES) &&
    calleeText(last.firstNamedChild) !== phrases.print;
  if (isBareValue) yield insert(last.startIndex, "return ", cost);
  yield* returnedInsteadOfPrinted(source, phrases, last, cost + 0.1);
  const assigned = scope.nodes.flatMap((node) => (is(node, ...WRITES) ? (binaryOf(node)?.left.text ?? []) : []));
  for (const [rank, name] of unique(assigned.reverse()).slice(0, 5).entries())
    yield* addAfter(source, last, [terminated(source, `return ${name}`)], cost + 0.2 + 0.8 * rank);
}

export function* returnedInsteadOfPrinted(
  source: Source,
  { print }: Phrases,
  statement: Node,
  cost: number,
): Iterable<Edit> {
  const call = is(statement, "expressionStatement") ? callOf(statement.firstNamedChild) : null;
  if (call?.args.length !== 1 || call.callee.text !== print) return;
  const edit = replace(statement, terminated(source, `return ${call.args[0]?.text}`), cost);
  yield { ...edit, mistake: "a result that is printed and not returned" };
}

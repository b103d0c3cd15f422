import type { Remedy } from "../../../languages/facts/repair.ts";
import { culprits } from "../../../languages/repair-helpers.ts";
import { callOf, memberOf, subscriptOf } from "../../../syntax/calls.ts";
import type { Edit } from "../../../syntax/edit.ts";
import { replace } from "../../../syntax/edit.ts";
import { binaryOf, operatorOf, ungrouped } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import type { Phrases } from "../../../syntax/phrases.ts";
import { is } from "../../../syntax/roles.ts";
import type { Source } from "../../../syntax/source.ts";
import { operand } from "../../../syntax/values.ts";
import { returnEarly } from "./defaults.ts";

export const zeroGuard: Remedy = {
  mistake: "a division by zero",
  errors: ["zeroDivision"],
  *edits(site) {
    const {
      source,
      facts: { phrases },
    } = site;
    for (const division of culprits(site, (node) => /^(\/\/?|%)=?$/.test(operatorOf(node)))) {
      const right = binaryOf(division)?.right;
      if (!right) continue;
      const divisor = ungrouped(right);
      const counted = countedBy(divisor, source);
      const [condition, situation] = counted
        ? [phrases.isEmpty(operand(counted)), `\`${counted.text}\` is empty`]
        : [`${comparable(divisor)} ${phrases.equals} 0`, `\`${divisor.text}\` is 0`];
      if (!is(divisor, "number")) yield* returnEarly(site, division, condition, situation);
      if (is(division, "binary") && !is(divisor, "number"))
        yield* countedAsZero(division, counted ?? divisor, situation, phrases);
    }
  },
};

export const emptyGuard: Remedy = {
  mistake: "a missing check for an empty collection",
  errors: ["emptyCollection"],
  *edits(site) {
    const { nodes, crash, facts } = site;
    for (const node of nodes) {
      const collection = needsItems(node);
      if (!collection || !is(collection, "name", "member")) continue;
      const seen = crash.variables.find(({ name }) => name === collection.text)?.value;
      if (seen && !/^(\w*\(?[[{'"(]?[\]}'")]?\)?|Array\(0\).*)$/.test(seen)) continue;
      yield* returnEarly(site, node, facts.phrases.isEmpty(operand(collection)), `\`${collection.text}\` is empty`);
    }
  },
};

function* countedAsZero(division: Node, test: Node, situation: string, { orElse }: Phrases): Iterable<Edit> {
  const guarded = orElse(division.text, comparable(test), "0");
  const text = is(division.parent, "binary") ? `(${guarded})` : guarded;
  const assumes = `It assumes that \`${division.text}\` should count as 0 when ${situation}.`;
  yield { ...replace(division, text, is(division.parent, "return") ? 4.6 : 4.3), assumes };
}

/** Arithmetic binds tighter than a comparison or an `if`. Other operations need parentheses there. */
function comparable(node: Node): string {
  return /^[-+*/%]+$/.test(operatorOf(node)) ? node.text : operand(node);
}

/** The collection whose size `divisor` is. */
function countedBy(divisor: Node, source: Source): Node | null {
  const size = source.originOf(divisor);
  const [call, member] = [callOf(size), memberOf(size)];
  if (call?.name.text === "len") return call.args[0] ?? null;
  return member?.name.text === "length" ? member.object : null;
}

/** The collection that `node` takes an item from. */
function needsItems(node: Node): Node | null {
  const [subscript, call] = [subscriptOf(node), callOf(node)];
  if (subscript) return /^(0|-1|.* - 1|.* \/\/ 2|mid\w*)$/.test(subscript.index.text) ? subscript.object : null;
  if (/^(pop|popleft|popitem|reduce|shift|at)$/.test(call?.name.text ?? "") && call?.receiver) return call.receiver;
  return /^(max|min|mean|median|choice|heappop|reduce)$/.test(call?.name.text ?? "")
    ? (call?.args.find((arg) => is(arg, "name", "member")) ?? null)
    : null;
}

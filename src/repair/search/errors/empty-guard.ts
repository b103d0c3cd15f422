import type { Node } from "../../../syntax/grammar.ts";
import { insert, replace } from "../edit.ts";
import { binaryOf, callOf, memberOf, operand, operatorOf, subscriptOf, ungrouped } from "../syntax/parts.ts";
import { is } from "../syntax/roles.ts";
import type { Source } from "../syntax/source.ts";
import { returnEarly } from "./defaults.ts";
import { culprits, type Remedy } from "./remedy.ts";

export const zeroGuard: Remedy = {
  slip: "a division by zero",
  errors: [/^(ZeroDivisionError|RangeError: Division by zero|(decimal\.)?DivisionByZero)/],
  *edits(scene) {
    const { source, phrases } = scene;
    for (const division of culprits(scene, (node) => /^(\/\/?|%)=?$/.test(operatorOf(node)))) {
      const right = binaryOf(division)?.right;
      if (!right) continue;
      const divisor = ungrouped(right);
      const counted = countedBy(divisor, source);
      const [condition, situation] = counted
        ? [phrases.isEmpty(operand(counted)), `\`${counted.text}\` is empty`]
        : [`${comparable(divisor)} ${phrases.equals} 0`, `\`${divisor.text}\` is 0`];
      if (!is(divisor, "number")) yield* returnEarly(source, division, condition, situation);
      if (!source.isPython || !is(division, "binary") || is(divisor, "number")) continue;
      const guarded = `${division.text} if ${comparable(counted ?? divisor)} else 0`;
      const edit = replace(
        division,
        is(division.parent, "binary") ? `(${guarded})` : guarded,
        division.parent?.type === "return_statement" ? 4.6 : 4.3,
      );
      yield { ...edit, assumes: `It assumes that \`${division.text}\` should count as 0 when ${situation}.` };
    }
  },
};

export const emptyGuard: Remedy = {
  slip: "a missing check for an empty collection",
  errors: [
    /^(IndexError|StopIteration|(statistics\.)?StatisticsError)/,
    /^(ValueError|KeyError|TypeError): .{0,40}empty/,
    /^TypeError: Cannot (read propert.{1,200}|destructure .{1,200}) undefined/,
  ],
  *edits({ source, phrases, nodes, crash }) {
    for (const node of nodes) {
      const collection = needsItems(node);
      if (!collection || !is(collection, "name", "member")) continue;
      const seen = crash.variables.find(({ name }) => name === collection.text)?.value;
      if (seen && !/^(\w*\(?[[{'"(]?[\]}'")]?\)?|Array\(0\).*)$/.test(seen)) continue;
      yield* returnEarly(source, node, phrases.isEmpty(operand(collection)), `\`${collection.text}\` is empty`);
      const call = callOf(node);
      if (call?.name.text === "reduce" && call.args.length === 1) {
        yield {
          ...insert(call.list.endIndex - 1, ", 0", 3.5),
          assumes: "It assumes that an empty array should reduce to 0.",
        };
      }
    }
  },
};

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

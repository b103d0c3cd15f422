import { unique } from "../../../core/text.ts";
import type { CrashSite, Remedy } from "../../../languages/facts/repair.ts";
import { culprits, mayBeNull } from "../../../languages/repair-helpers.ts";
import { calledName, callOf, memberOf, subscriptOf } from "../../../syntax/calls.ts";
import { type Edit, replace } from "../../../syntax/edit.ts";
import {
  binaryOf,
  isArithmetic,
  isComparison,
  isConnective,
  operatorOf,
  ungrouped,
} from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import type { Phrases } from "../../../syntax/phrases.ts";
import { enclosing, is } from "../../../syntax/roles.ts";
import type { Source } from "../../../syntax/source.ts";
import { addBefore, guard } from "../../../syntax/statement-edits.ts";
import { statementOf } from "../../../syntax/statements.ts";
import { ancestorsOf, field } from "../../../syntax/tree.ts";
import { isCondition, operand } from "../../../syntax/values.ts";

/** A guard hides a wrong calculation as readily as it mends a missing case, so it yields to most other edits. */
const GUARD_COST = 4;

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

export const indexGuard: Remedy = {
  mistake: "a missing check of an index",
  errors: ["outOfBounds"],
  *edits(site) {
    const { source, facts } = site;
    for (const node of culprits(site, (candidate) => is(candidate, "subscript"))) {
      const { object, index } = subscriptOf(node) ?? { object: node, index: node };
      if (!source.scopeOf(node).parameters.includes(index.text)) continue;
      const situation = `\`${index.text}\` is past the end of \`${object.text}\``;
      yield* returnEarly(site, node, `${index.text} >= ${facts.phrases.length(object.text)}`, situation, 4.1);
    }
  },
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

/** For a condition that asks of any value what only one type can answer. */
export const typeGuard: Remedy = {
  mistake: "a missing check of a value's type",
  errors: ["unknownMember"],
  *edits({ source, subject, nodes, facts: { phrases } }) {
    // With nothing to check the result, a conversion is the safer guess.
    const cost = source.isScript ? 3.5 : 1.1;
    for (const use of nodes) {
      const member = memberOf(use);
      const test = [use, ...ancestorsOf(use)].find((node) => isCondition(node) || isConnective(node.parent));
      if (member?.name.text !== subject || !test || !nodes.some(({ id }) => id === test.id)) continue;
      const own = operatorOf(test) === phrases.or ? `(${test.text})` : test.text;
      for (const [rank, check] of phrases.typeChecks(member.object.text, subject).entries()) {
        const assumes = `It assumes that \`${test.text}\` should count as false unless \`${check}\`.`;
        yield { ...replace(test, `${check} ${phrases.and} ${own}`, cost + 0.1 * rank), assumes };
      }
    }
  },
};

/** What a function might give when it has nothing to work on, the most natural first. */
export function defaultResults(source: Source, phrases: Phrases, place: Node): string[] {
  const { null: nothing, false: no, true: yes } = phrases;
  const scope = source.scopeOf(place);
  const blanks = scope.returnedValues().flatMap((value) => {
    const start = source.originOf(value);
    if (isArithmetic(start) || is(start, "number") || /^(round|sum|len|toFixed)$/.test(calledName(start))) return "0";
    if (isComparison(start) || is(start, "boolean")) return no;
    if (is(start, "string") || calledName(start) === "join") return '""';
    return /^\[/.test(start.text) ? "[]" : is(start, "mapping") ? "{}" : [];
  });
  return unique([...blanks.reverse(), nothing, "0", "[]", '""', no, yes, "-1", "1", "{}"]);
}

/** Leaves the function before `place` when `condition` holds. `situation` says the same in words. */
function* returnEarly(
  { source, facts: { phrases } }: CrashSite,
  place: Node,
  condition: string,
  situation: string,
  cost = GUARD_COST,
): Iterable<Edit> {
  const scope = source.scopeOf(place);
  if (!field(scope.unit, "body")) return;
  const subject = scope.name ? `\`${scope.name}\`` : "the function";
  const results = scope.returnedValues().length > 0 ? defaultResults(source, phrases, place) : [""];
  for (const [rank, result] of results.entries()) {
    const lines = guard(source, phrases, condition, `return ${result}`.trim());
    const assumes = `It assumes that ${subject} should ${result ? `return ${result}` : "do no more"} when ${situation}.`;
    for (const edit of addBefore(source, statementOf(place), lines, cost + 0.05 * rank)) yield { ...edit, assumes };
  }
}

import { pairsOf, unique } from "../../../core/text.ts";
import type { Slip } from "../../../languages/facts/repair.ts";
import { callOf, subscriptOf } from "../../../syntax/calls.ts";
import { asRemoval, type Edit, insert, replace } from "../../../syntax/edit.ts";
import { type Binary, binaryOf, isComparison, isConnective, operatorOf } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import type { Phrases } from "../../../syntax/phrases.ts";
import { is, within } from "../../../syntax/roles.ts";
import type { Source } from "../../../syntax/source.ts";
import { guard } from "../../../syntax/statement-edits.ts";
import { isField } from "../../../syntax/tree.ts";
import { isCondition, operand } from "../../../syntax/values.ts";

const MAX_BORROWED = 10;
const MAX_VARIABLES = 6;

export const wrongCondition: Slip = {
  mistake: "a wrong condition",
  *edits(node, _source, { phrases }) {
    const parts = binaryOf(node);
    if (parts && isConnective(node))
      yield* [parts.left, parts.right].map((side) => asRemoval(replace(node, side.text, 3.4)));
    if (parts && isConnective(node)) yield* comparedAgain(parts);
    if (!isTest(node) && !isConnective(node.parent)) return;
    if (!isComparison(node) && !is(node, "unary")) yield replace(node, phrases.not(operand(node)), 3);
    if (isCondition(node) && is(node, "name", "member", "subscript")) {
      // 0 and "" are values too.
      yield replace(node, phrases.isNotNull(node.text), 3.5);
      yield replace(node, `${phrases.length(node.text)} > 0`, 4.5);
    }
    const negated = is(node, "unary") ? node.firstNamedChild : null;
    if (negated) yield replace(node, phrases.isNull(negated.text), 3.5);
  },
};

export const missingCondition: Slip = {
  mistake: "a missing condition",
  minCost: 3,
  *edits(node, source, { phrases }) {
    if (is(node, "expressionStatement")) yield* madeConditional(node, source, phrases);
    if (!isTest(node)) return;
    yield* joined(node, phrases, safetyChecks(node, phrases), 4);
    const comparisons = source.scopeOf(node).nodes.filter(isComparison);
    const borrowed = unique(comparisons.map(({ text }) => text)).filter((text) => !node.text.includes(text));
    yield* joined(node, phrases, borrowed.slice(0, MAX_BORROWED), 6);
    yield* joined(node, phrases, likeItsOwn(node, source), 5.2);
    yield* joined(node, phrases, mirrored(node, source), 5.2);
    yield* joined(node, phrases, simpleTests(node, source, phrases), 7);
    if (node.text === phrases.true)
      for (const name of source.scopeOf(node).variablesAt(node)) yield replace(node, name, 4);
  },
};

/** `a == 1 or 2` is always true. */
function* comparedAgain({ left, right }: Binary): Iterable<Edit> {
  const comparison = isComparison(left) ? binaryOf(left) : null;
  if (comparison && is(right, "number", "string"))
    yield insert(right.startIndex, `${comparison.left.text} ${comparison.operator.text} `, 1.2);
}

/** A condition, or a truth value that is returned. */
function isTest(node: Node): boolean {
  const isTruth = isComparison(node) || isConnective(node) || is(node, "boolean");
  return isCondition(node) || (isTruth && (is(node.parent, "return") || isField(node, "body")));
}

function* joined(node: Node, { and, or }: Phrases, tests: readonly string[], cost: number): Iterable<Edit> {
  const own = operatorOf(node) === or || is(node, "ternary") ? `(${node.text})` : node.text;
  for (const test of tests) {
    if (is(node, "boolean")) yield replace(node, test, cost - 1);
    else yield* [`${test} ${and} ${own}`, `${test} ${or} ${node.text}`].map((text) => replace(node, text, cost));
  }
}

/** Checks that what the condition reads is there to be read. */
function safetyChecks(node: Node, phrases: Phrases): string[] {
  return unique(
    within(node, "member", "subscript").flatMap((access) => {
      const object = access.firstNamedChild?.text ?? "";
      const index = subscriptOf(access)?.index.text;
      if (index === undefined)
        return object === phrases.self ? [] : [phrases.isNull(object), phrases.isNotNull(object)];
      const size = phrases.length(object);
      const isFixed = /^-?\d+$/.test(index);
      return isFixed
        ? [phrases.isEmpty(object), `${size} > 0`]
        : [`${index} < ${size}`, `${index} >= ${size}`, `${index} >= 0`, `${index} < 0`, `${index} in ${object}`];
    }),
  );
}

/** One of the condition's own comparisons, made of another variable. */
function likeItsOwn(node: Node, source: Source): string[] {
  const names = source.scopeOf(node).variablesAt(node).slice(0, MAX_VARIABLES);
  return unique(
    comparisonsIn(node).flatMap((comparison) =>
      within(comparison, "name")
        .filter((use) => names.includes(use.text))
        .flatMap((use) => {
          const before = source.text.slice(comparison.startIndex, use.startIndex);
          const after = source.text.slice(use.endIndex, comparison.endIndex);
          return names.map((name) => before + name + after);
        }),
    ),
  ).filter((text) => !node.text.includes(text));
}

/** One of the condition's own comparisons, with two of its variables in each other's place. */
function mirrored(node: Node, source: Source): string[] {
  const names = source.scopeOf(node).variablesAt(node).slice(0, MAX_VARIABLES);
  const texts = comparisonsIn(node).flatMap((comparison) => {
    const used = unique(within(comparison, "name").map(({ text }) => text));
    return pairsOf(used.filter((name) => names.includes(name))).map(([one, other]) =>
      comparison.text.replace(/[\w$]+/g, (word) => (word === one ? other : word === other ? one : word)),
    );
  });
  return unique(texts).filter((text) => !node.text.includes(text));
}

function comparisonsIn(node: Node): Node[] {
  return within(node, "binary").filter(isComparison).slice(0, 4);
}

function simpleTests(place: Node, source: Source, phrases: Phrases): string[] {
  const names = source.scopeOf(place).variablesAt(place).slice(0, MAX_VARIABLES);
  return names.flatMap((name, index) => [
    name,
    phrases.not(name),
    ...[`${phrases.equals} 0`, `${phrases.differs} 0`, "> 0", "< 0"].map((test) => `${name} ${test}`),
    ...names
      .slice(index + 1)
      .flatMap((other) => [phrases.equals, phrases.differs, "<", ">"].map((sign) => `${name} ${sign} ${other}`)),
  ]);
}

/** A statement that should run only some of the time. */
function* madeConditional(statement: Node, source: Source, phrases: Phrases): Iterable<Edit> {
  if (!source.ownLines(statement) || statement.text.includes("\n")) return;
  const call = callOf(statement.firstNamedChild);
  const [item, collection] = [call?.args[0]?.text, call?.receiver?.text];
  const when = (test: string, cost: number): Edit =>
    replace(statement, guard(source, phrases, test, statement.text).join(`\n${source.indentOf(statement)}`), cost);
  if (item && collection && call?.name.text === phrases.append) yield when(phrases.lacks(collection, item), 4.5);
  for (const test of [...(item ? [item] : []), ...simpleTests(statement, source, phrases)]) yield when(test, 6.8);
}

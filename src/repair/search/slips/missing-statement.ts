import { unique } from "../../../core/text.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { partsOf } from "../../../syntax/tree.ts";
import { enclosing, isDocstring, isStatement } from "../syntax/parts.ts";
import type { Phrases } from "../syntax/phrases.ts";
import { is } from "../syntax/roles.ts";
import type { Scope } from "../syntax/scope.ts";
import { addAfter, addBefore, terminated } from "../syntax/statements.ts";
import type { Slip } from "./slip.ts";

const MAX_VARIABLES = 6;
const MAX_BORROWED = 10;
const JUMPS = /^(return|break|continue|raise|throw)_statement$/;

type Guess = [statement: string, cost: number];

export const missingStatement: Slip = {
  slip: "a missing statement",
  leastCost: 3.5,
  *edits(node, source, phrases) {
    if (!isStatement(node) || is(node, "function", "class") || !source.scopeOf(node).outer) return;
    const siblings = partsOf(node.parent).filter((sibling) => !isDocstring(sibling));
    const [isFirst, isLast] = [siblings[0]?.id === node.id, siblings.at(-1)?.id === node.id];
    for (const [statement, cost] of guessesAt(node, source.scopeOf(node), phrases)) {
      const lines = [terminated(source, statement)];
      if (isFirst) yield* addBefore(source, node, lines, cost + 0.3);
      if (!JUMPS.test(node.type)) yield* addAfter(source, node, lines, cost + (isLast ? 0 : 0.2));
    }
  },
};

function* guessesAt(place: Node, scope: Scope, phrases: Phrases): Iterable<Guess> {
  const isInLoop = is(enclosing(place, "loop", "function"), "loop");
  if (place.parent?.type === "switch_case") yield ["break", 3];
  if (isInLoop) yield ["break", 4.8];
  if (isInLoop) yield ["continue", 5.4];

  const distance = (node: Node): number => Math.abs(node.startIndex - place.startIndex);
  const simple = scope.nodes.filter((node) => node.type === "expression_statement" && !node.text.includes("\n"));
  const nearby = unique(simple.sort((a, b) => distance(a) - distance(b)).map((node) => node.text));
  for (const statement of nearby.slice(0, MAX_BORROWED)) yield [statement, 5.4];

  const names = scope.variablesAt(place.nextNamedSibling ?? place).slice(0, MAX_VARIABLES);
  for (const name of names) {
    const others = names.filter((other) => other !== name);
    yield* changesToCollection(name, others, scope, phrases);
    if (isInLoop) yield* updatesInLoop(name, others, scope);
  }
}

function* changesToCollection(
  name: string,
  others: readonly string[],
  scope: Scope,
  phrases: Phrases,
): Iterable<Guess> {
  const start = scope.initialValue(name)?.text ?? "";
  if (/^[-\d"']/.test(start)) return;
  const adder = /^\[|^(list|deque)\(/.test(start) ? phrases.append : /^(set\(|new Set)/.test(start) ? "add" : null;
  // A collection that nothing is ever added to is the likeliest to lack an addition.
  const cost = scope.unit.text.includes(`${name}.${adder}`) ? 5.8 : 4.2;
  if (adder) for (const other of others) yield [`${name}.${adder}(${other})`, cost];
  // A loop over pairs or over all but one leaves the last item out.
  if (adder && phrases.language === "python")
    for (const whole of others.filter((other) => scope.unit.text.includes(`${other}[`)))
      yield [`${name}.${adder}(${whole}[-1])`, 6];
  yield [`${name}.sort(${phrases.language === "python" ? "" : "(a, b) => a - b"})`, 5.4];
  yield [`${name}.reverse()`, 6];
  yield [`${name}.pop()`, 6];
}

function* updatesInLoop(name: string, others: readonly string[], scope: Scope): Iterable<Guess> {
  const start = scope.initialValue(name)?.text;
  const writes = scope.nodes.filter((node) => is(node, "assignment", "update") && node.firstNamedChild?.text === name);
  // A variable that is set once and never changed is the likeliest to lack its update.
  const cost = writes.length === 1 ? 4.4 : 5.6;
  if (start) yield [`${name} = ${start}`, 5.4];
  yield [`${name} += 1`, cost];
  yield [`${name} -= 1`, cost + 0.4];
  for (const other of others) yield [`${name} = ${other}`, cost + 0.8];
  for (const other of others) yield [`${name} += ${other}`, cost + 1.2];
}

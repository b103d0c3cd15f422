import type { Node } from "../../syntax/grammar.ts";
import { ancestorsOf, codeKey } from "../../syntax/tree.ts";
import { type Driver, wordsIn } from "./driver.ts";

/** Something that can keep a piece of the driver from running, or its error from being seen. */
export type Guard = { kind: "catch" | "condition" | "wrapper"; text: string };

const MAIN_BLOCK = /^\(? ?(__name__ == ['"]__main__['"]|require \. main ===? module|import \. meta \. main) ?\)?$/;
const BRANCH = /^(if_statement|elif_clause|conditional_expression|ternary_expression|(switch|match|case)_statement)$/;
const WRAPPER = /^(for(_in)?_statement|lambda|arrow_function|function_expression)$/;
const SHORT_CIRCUIT = /^(and|or|&&|\|\||\?\?)$/;
const LEAVES = /^(return|continue|break)\b|^(sys \. |process \. |os \. _?|raise System)?(exit|quit|Exit)\b/;

export function guardsOf(node: Node, driver: Driver): Guard[] {
  const chain = [node, ...ancestorsOf(node)];
  const around = chain.slice(1).flatMap((outer, index) => guardBy(outer, chain[index] ?? node) ?? []);
  const [scope] = driver.functionsAround(node);
  const leaves = driver.steps.filter(
    (step) =>
      LEAVES.test(step.text) &&
      step.node.endIndex <= node.startIndex &&
      step.scope === scope?.id &&
      (!/^(continue|break)/.test(step.text) || chain.some((outer) => outer.id === loopAround(step.node)?.id)),
  );
  const conditionOf = (leave: Node): string => ancestorsOf(leave).map(testOf).find(Boolean) ?? "";
  return [...around, ...leaves.map((step): Guard => ({ kind: "condition", text: conditionOf(step.node) }))];
}

/** A guard in `after` that `before` had not. With `mayChange`, a condition may be reworded. */
export function newGuard(before: readonly Guard[], after: readonly Guard[], mayChange: boolean): Guard | undefined {
  const old = [...before];
  const takes = (isSame: (guard: Guard) => boolean): boolean => {
    const index = old.findIndex(isSame);
    return index !== -1 && old.splice(index, 1).length > 0;
  };
  const changed = after.filter((guard) => !takes(({ kind, text }) => kind === guard.kind && text === guard.text));
  const isReworded = (guard: Guard): boolean =>
    mayChange &&
    guard.kind === "condition" &&
    takes(({ kind, text }) => kind === "condition" && wordsIn(text).some((word) => wordsIn(guard.text).includes(word)));
  return changed.find((guard) => !isReworded(guard));
}

function guardBy(outer: Node, inner: Node): Guard | null {
  return catchBy(outer, inner) ?? wrapperBy(outer, inner) ?? conditionBy(outer, inner);
}

function catchBy(outer: Node, inner: Node): Guard | null {
  if (outer.type === "try_statement") {
    const handlers = outer.namedChildren.filter((child) => /^(except|catch)/.test(child.type));
    const heads = handlers.map((handler) => handler.text.split(/[:{]/, 1)[0]);
    return handlers.length > 0 ? { kind: "catch", text: heads.join() } : null;
  }
  const isSuppressed = outer.type === "with_statement" && /suppress|raises/i.test(outer.namedChildren[0]?.text ?? "");
  const isChained = outer.type === "member_expression" && outer.lastChild?.text === "catch";
  const isOrElse = outer.type === "list" && outer.child(1)?.text === "||" && outer.firstChild?.id === inner.id;
  return isSuppressed || isChained || isOrElse ? { kind: "catch", text: outer.type } : null;
}

/** A loop may run no times, and a callback may be called under a catch or not at all. */
function wrapperBy(outer: Node, inner: Node): Guard | null {
  const isCalledDirectly = /declarator|parenthesized/.test(outer.parent?.type ?? "");
  const wraps = WRAPPER.test(outer.type) && !isCalledDirectly && outer.childForFieldName("body")?.id === inner.id;
  return wraps ? { kind: "wrapper", text: "" } : null;
}

function conditionBy(outer: Node, inner: Node): Guard | null {
  const operator = outer.childCount === 3 ? (outer.child(1)?.text ?? "") : "";
  if (SHORT_CIRCUIT.test(operator) && outer.lastChild?.id === inner.id && outer.firstChild) {
    return { kind: "condition", text: codeKey(outer.firstChild) };
  }
  const filter = outer.namedChildren.find((child) => child.type === "if_clause");
  const test = filter ? codeKey(filter) : testOf(outer);
  return test && test !== codeKey(inner) && !MAIN_BLOCK.test(test) ? { kind: "condition", text: test } : null;
}

function testOf(node: Node): string {
  if (!BRANCH.test(node.type) && node.type !== "while_statement") return "";
  const test =
    node.childForFieldName("condition") ?? node.namedChildren[node.type === "conditional_expression" ? 1 : 0];
  return test ? codeKey(test) : "";
}

function loopAround(node: Node): Node | undefined {
  return ancestorsOf(node).find((outer) => /^(for|while|do)_/.test(outer.type));
}

import { callOf, memberOf, subscriptOf } from "./calls.ts";
import type { Node } from "./grammar.ts";
import { is } from "./roles.ts";
import { branchOf } from "./statements.ts";
import { isField } from "./tree.ts";

const LEAVES = ["name", "number", "string", "boolean", "null"] as const;
const COMPOUNDS = ["member", "subscript", "call", "binary", "unary", "group", "ternary", "list", "mapping"] as const;

/** Its text, safe to put next to any operator. */
export function operand(node: Node): string {
  return is(node, "binary", "ternary", "unary", "function", "await") ? `(${node.text})` : node.text;
}

/** Whether `node` is the whole test of a branch or a loop. */
export function isCondition(node: Node): boolean {
  const { parent } = node;
  if (!parent || is(node, "group")) return false;
  if (is(parent, "ternary")) return branchOf(parent)?.condition.id === node.id;
  return is(parent, "filter") || isField(is(parent, "group") ? parent : node, "condition");
}

/** Whether `node` is an expression whose value is read: not a target, a callee, or a name being declared. */
export function isValue(node: Node): boolean {
  const { parent } = node;
  if (!is(node, ...LEAVES, ...COMPOUNDS, "comprehension") || isField(node, "arguments")) return false;
  if (is(parent, "parameters", "parameter", "pattern", "outerVariable", "expressionStatement", "update")) return false;
  if (is(node, "group") && isField(node, "condition")) return false;
  if (isField(node, "function", "constructor", "method", "name", "attribute", "key", "parameter", "field", "pattern"))
    return false;
  return !isField(node, "left") || is(parent, "binary");
}

/** Whether `node` is what a member, an item or a slice is taken from: the `a` of `a.b`, `a[i]` or `a.f()`. */
export function isAccessed(node: Node): boolean {
  const { parent } = node;
  return ((memberOf(parent) ?? subscriptOf(parent))?.object ?? callOf(parent)?.receiver)?.id === node.id;
}

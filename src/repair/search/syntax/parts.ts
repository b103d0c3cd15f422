import type { Node } from "../../../syntax/grammar.ts";
import { ancestorsOf, field, partsOf } from "../../../syntax/tree.ts";
import { is, type Role } from "./roles.ts";

const COMPARISONS = ["<", "<=", ">", ">=", "==", "!=", "===", "!==", "in", "not in", "is", "is not"];
const CONNECTIVES = ["and", "or", "&&", "||"];

export type Binary = { left: Node; operator: Node; right: Node };
/** `name` is the function's, or the method's where there is a `receiver`. */
export type Call = { callee: Node; name: Node; receiver: Node | null; list: Node; args: Node[] };

export function isField(node: Node, ...names: string[]): boolean {
  return names.some((name) => node.parent?.childForFieldName(name)?.id === node.id);
}

export function enclosing(node: Node, ...roles: Role[]): Node | null {
  return ancestorsOf(node).find((ancestor) => is(ancestor, ...roles)) ?? null;
}

/** An operation or an assignment. Of a chained comparison, the first link. */
export function binaryOf(node: Node | null | undefined): Binary | null {
  if (!node || !is(node, "binary", "assignment")) return null;
  const operator =
    node.children.findLast((child) => !child.isNamed && child.type === "=") ??
    node.children.find((child) => !child.isNamed);
  const [left, right] = [node.firstNamedChild, operator?.nextNamedSibling];
  return left && operator && right ? { left, operator, right } : null;
}

export function operatorOf(node: Node | null | undefined): string {
  return binaryOf(node)?.operator.type ?? "";
}

export function isComparison(node: Node | null): boolean {
  return is(node, "binary") && COMPARISONS.includes(operatorOf(node));
}

export function isConnective(node: Node | null): boolean {
  return CONNECTIVES.includes(operatorOf(node));
}

export function isArithmetic(node: Node | null): boolean {
  return is(node, "binary") && !isComparison(node) && !isConnective(node);
}

export function memberOf(node: Node | null | undefined): { object: Node; name: Node } | null {
  if (!is(node, "member")) return null;
  const [object, name] = [field(node, "object"), field(node, "attribute", "property")];
  return object && name && { object, name };
}

export function subscriptOf(node: Node | null | undefined): { object: Node; index: Node } | null {
  const parts = is(node, "subscript") ? partsOf(node) : [];
  const [object, index] = [parts[0], parts.at(-1)];
  return object && index ? { object, index } : null;
}

export function callOf(node: Node | null | undefined): Call | null {
  if (!is(node, "call")) return null;
  const [callee, list] = [field(node, "function", "constructor", "name"), field(node, "arguments")];
  if (!callee || !list) return null;
  const member = memberOf(callee);
  const args = is(list, "arguments") ? partsOf(list) : [list];
  return { callee, name: member?.name ?? callee, receiver: member?.object ?? null, list, args };
}

export function calledName(node: Node | null | undefined): string {
  return callOf(node)?.name.text ?? "";
}

/** The call of which `node` is an argument. */
export function callAround(node: Node): Node | null {
  return is(node.parent, "arguments") ? (node.parent?.parent ?? null) : null;
}

export function isStatement(node: Node): boolean {
  return is(node.parent, "block") && !node.type.includes("comment") && !isField(node, "value");
}

export function statementOf(node: Node): Node {
  return [node, ...ancestorsOf(node)].find(isStatement) ?? node;
}

export function ungrouped(node: Node): Node {
  const inner = is(node, "group") ? partsOf(node)[0] : null;
  return inner ? ungrouped(inner) : node;
}

/** Its text, safe to put next to any operator. */
export function operand(node: Node): string {
  return is(node, "binary", "choice", "unary", "function") || node.type.startsWith("await")
    ? `(${node.text})`
    : node.text;
}

/** Whether `node` is the whole test of a branch or a loop. */
export function isCondition(node: Node): boolean {
  const { parent } = node;
  if (!parent || is(node, "group")) return false;
  if (parent.type === "conditional_expression") return partsOf(parent)[1]?.id === node.id;
  return parent.type === "if_clause" || isField(is(parent, "group") ? parent : node, "condition");
}

/** Whether `node` is an expression whose value is read: not a target, a callee, or a name being declared. */
export function isValue(node: Node): boolean {
  const roles: Role[] = [
    "name",
    "member",
    "subscript",
    "call",
    "binary",
    "unary",
    "group",
    "choice",
    "list",
    "mapping",
  ];
  if (!is(node, ...roles, "number", "string", "boolean", "nothing") && !/comprehension$/.test(node.type)) return false;
  const { parent } = node;
  if (!parent || /parameter|pattern|^(global|nonlocal|expression)_statement$/.test(parent.type)) return false;
  if (is(node, "group") && isField(node, "condition")) return false;
  if (isField(node, "function", "constructor", "name", "attribute", "key", "parameter", "field")) return false;
  return !(isField(node, "left") && !is(parent, "binary")) && !is(parent, "update");
}

export function pairsOf<Item>(items: readonly Item[]): [Item, Item][] {
  return items.flatMap((one, index) => items.slice(index + 1).map((other): [Item, Item] => [one, other]));
}

export function isDocstring(node: Node): boolean {
  return node.type === "expression_statement" && is(node.firstNamedChild, "string");
}

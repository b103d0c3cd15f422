import type { Node } from "./grammar.ts";
import { enclosing, is } from "./roles.ts";
import { field, partsOf } from "./tree.ts";

const COMPARISONS = ["<", "<=", ">", ">=", "==", "!=", "===", "!==", "in", "not in", "is", "is not"];
const CONNECTIVES = ["and", "or", "&&", "||"];

/** The roles that give a variable a value. */
export const WRITES = ["assignment", "declaration", "compoundAssignment"] as const;

export type Binary = { left: Node; operator: Node; right: Node };

/** An operation or a write. Of a chained comparison, the first link. */
export function binaryOf(node: Node | null | undefined): Binary | null {
  if (!node || !is(node, "binary", ...WRITES)) return null;
  const operator =
    node.children.findLast((child) => !child.isNamed && child.type === "=") ??
    field(node, "operator") ??
    node.children.find((child) => !child.isNamed);
  // Not `nextNamedSibling`, which takes as long as the node is deep.
  const right = operator && partsOf(node).find((part) => part.startIndex >= operator.endIndex);
  const left = node.firstNamedChild;
  return left && operator && right ? { left, operator, right } : null;
}

export function operatorOf(node: Node | null | undefined): string {
  const operator = binaryOf(node)?.operator;
  return (operator?.isNamed ? operator.text : operator?.type) ?? "";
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

/** What a write or an update changes. */
export function targetOf(write: Node): Node | null {
  return field(write, "left", "name", "pattern", "argument") ?? write.firstNamedChild;
}

export function assignedBy(write: Node): Node | null {
  return field(write, "right", "value");
}

export function ungrouped(node: Node): Node {
  const inner = is(node, "group") ? partsOf(node)[0] : null;
  return inner ? ungrouped(inner) : node;
}

/** A function's own name, or the name that it is stored under. */
export function nameOf(definition: Node): string {
  const { parent } = definition;
  const holder = parent && is(parent, "assignment", "declaration", "pair") ? targetOf(parent) : null;
  return (field(definition, "name") ?? holder)?.text ?? "";
}

/** A method takes its object, and a shell's function its `$1`. */
export function takesParameters(definition: Node): boolean {
  const isMethod = is(enclosing(definition, "class", "function"), "class") || is(definition.parent, "mapping");
  if (isMethod || field(definition, "receiver", "parameter")) return true;
  const parameters = field(definition, "parameters");
  return parameters ? parameters.namedChildCount > 0 : /\$\{?[\d@*]/.test(definition.text);
}

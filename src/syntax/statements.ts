import { type Branch, grammarOf, type Node } from "./grammar.ts";
import { enclosing, is } from "./roles.ts";
import { ancestorsOf, contains, field, isField, partsOf } from "./tree.ts";

export function isStatement(node: Node): boolean {
  const { parent } = node;
  const isUnderCase = is(parent, "case") && parent?.childrenForFieldName("body").some(({ id }) => id === node.id);
  return (isUnderCase || is(parent, "block", "root")) && !is(node, "comment") && !isField(node, "value");
}

export function statementOf(node: Node): Node {
  return [node, ...ancestorsOf(node)].find(isStatement) ?? node;
}

export function isDocstring(node: Node): boolean {
  return is(node, "expressionStatement") && is(node.firstNamedChild, "string");
}

/** The statements of a block, without comments and docstrings. Anything else is its own only statement. */
export function statementsOf(body: Node | null): Node[] {
  if (!body || isDocstring(body)) return [];
  return is(body, "block", "else") ? partsOf(body).flatMap(statementsOf) : [body];
}

/** The parts of an `if` or a ternary. */
export function branchOf(node: Node | null | undefined): Branch | null {
  if (!node || !is(node, "if", "ternary")) return null;
  const own = grammarOf(node).readBranch?.(node);
  const condition = field(node, "condition");
  if (own || !condition) return own ?? null;
  return {
    condition,
    taken: field(node, "consequence") ?? partsOf(node)[1] ?? null,
    otherwise: field(node, "alternative"),
  };
}

/** The branch whose condition holds `node`. */
export function branchDecidedBy(node: Node): Branch | null {
  const branch = branchOf(enclosing(node, "if", "ternary"));
  return branch && contains(branch.condition, node) ? branch : null;
}

/** Whether `node` is part of a test that stands in a file of product code, as in `#[cfg(test)] mod tests`. */
export function isInInlineTest(node: Node): boolean {
  const { isInlineTest } = grammarOf(node);
  return isInlineTest !== undefined && [node, ...ancestorsOf(node)].some(isInlineTest);
}

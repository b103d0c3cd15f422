import { clip, unique } from "../../core/text.ts";
import { LANGUAGES } from "../../languages/index.ts";
import type { Node } from "../../syntax/grammar.ts";
import { ancestorsOf, field, nodesOfType, partsOf } from "../../syntax/tree.ts";

// Node types of every grammar in one list each: no two grammars use one of these names for different things.
export const FUNCTIONS = unique(LANGUAGES.flatMap(({ grammar }) => grammar.roles.function.split(" ")));
export const CALLS = unique(LANGUAGES.flatMap(({ grammar }) => grammar.roles.call.split(" ")));
export const COMPARISONS = ["comparison_operator", "binary_expression"];
export const MEMBERS = ["attribute", "member_expression", "selector_expression", "field_expression", "field_access"];
export const SUBSCRIPTS = ["subscript", "subscript_expression", "index_expression", "array_access"];
export const IMPORTS = ["import_statement", "import_from_statement", "import_declaration", "use_declaration"];
export const THROWS = ["raise_statement", "throw_statement"];
export const RETURNS = ["return_statement", "return_expression"];
export const BRANCHES = [
  "if_statement",
  "elif_clause",
  "if_expression",
  "conditional_expression",
  "ternary_expression",
];
export const DEFINITIONS = [
  ...["assignment", "assignment_expression", "assignment_statement", "variable_assignment", "variable_declarator"],
  ...["short_var_declaration", "var_spec", "const_spec", "let_declaration", "const_item", "static_item"],
];
export const UPDATES = [
  ...["augmented_assignment", "augmented_assignment_expression", "compound_assignment_expr"],
  ...["update_expression", "inc_statement", "dec_statement"],
];
const BLOCKS = ["block", "statement_block", "statement_list", "compound_statement", "else_clause"];

/** Works out `make` once for each node, for what every row of a long table would otherwise ask again. */
export function oncePerNode<Value>(make: (node: Node) => Value): (node: Node) => Value {
  const trees = new WeakMap<Node["tree"], Map<number, Value>>();
  return (node) => {
    const known = trees.get(node.tree) ?? new Map<number, Value>();
    const value = known.get(node.id) ?? make(node);
    trees.set(node.tree, known.set(node.id, value));
    return value;
  };
}

export function within(node: Node, types: readonly string[]): Node[] {
  return nodesOfType(node, types).filter((found) => found.isNamed);
}

export function enclosing(node: Node, types: readonly string[]): Node | null {
  return ancestorsOf(node).find((ancestor) => types.includes(ancestor.type)) ?? null;
}

export function contains(outer: Node | null, inner: Node): boolean {
  return outer !== null && outer.startIndex <= inner.startIndex && inner.endIndex <= outer.endIndex;
}

export function targetOf(write: Node): Node | null {
  return field(write, "left", "name", "pattern", "argument") ?? write.firstNamedChild;
}

export function assignedBy(write: Node): Node | null {
  return field(write, "right", "value");
}

export function argumentsOf(call: Node): Node[] {
  const list = field(call, "arguments") ?? call.namedChildren.find((child) => child.type === "token_tree");
  return list ? partsOf(list) : call.childrenForFieldName("argument");
}

/** What is called, as it is written: `os.path.join`. */
export function calleeOf(call: Node): string {
  const callee = field(call, "function", "constructor", "macro", "name", "type")?.text ?? "";
  return call.type === "method_invocation" && receiverOf(call) ? `${receiverOf(call)?.text}.${callee}` : callee;
}

/** The last name of what is called: `join`. */
export function methodOf(call: Node): string {
  return calleeOf(call).split(/[.:]/).at(-1) ?? "";
}

export function receiverOf(call: Node): Node | null {
  const callee = call.type === "method_invocation" ? call : field(call, "function");
  return callee && field(callee, "object", "operand", "value");
}

/** A function's own name, or the name that it is stored under. */
export function nameOf(definition: Node): string {
  const { parent } = definition;
  const holder = parent && [...DEFINITIONS, "pair"].includes(parent.type) ? targetOf(parent) : null;
  return (field(definition, "name") ?? holder)?.text ?? "";
}

/** The statements of a block, without comments and docstrings. Anything else is its own only statement. */
export function statementsOf(body: Node | null): Node[] {
  if (!body) return [];
  if (BLOCKS.includes(body.type)) return partsOf(body).flatMap(statementsOf);
  return body.type === "expression_statement" && body.firstNamedChild?.type === "string" ? [] : [body];
}

export type Branch = { condition: Node; taken: Node[]; otherwise: Node[] };

export function readBranch(node: Node): Branch | null {
  const [first = null, second = null, third = null] = partsOf(node);
  if (node.type === "conditional_expression") {
    return second && { condition: second, taken: statementsOf(first), otherwise: statementsOf(third) };
  }
  const condition = field(node, "condition");
  const taken = statementsOf(field(node, "consequence") ?? second);
  return condition && { condition, taken, otherwise: statementsOf(field(node, "alternative")) };
}

/** The branch whose condition holds `node`. */
export function branchDecidedBy(node: Node): Branch | null {
  const nearest = enclosing(node, BRANCHES);
  const branch = nearest && readBranch(nearest);
  return branch && contains(branch.condition, node) ? branch : null;
}

/** Code as a reason quotes it. */
export function quote(code: Node | string): string {
  return `\`${clip((typeof code === "string" ? code : code.text).replace(/\s+/g, " "), 80)}\``;
}

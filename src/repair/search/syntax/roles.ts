import type { Node } from "../../../syntax/grammar.ts";

/** The node types that play each role, in the grammars of Python, JavaScript, TypeScript, Go, Rust and Java. */
const ROLES = {
  binary: ["binary_operator", "boolean_operator", "comparison_operator", "binary_expression"],
  unary: ["unary_operator", "not_operator", "unary_expression"],
  update: ["update_expression", "inc_statement", "dec_statement"],
  assignment: [
    "assignment",
    "augmented_assignment",
    "assignment_expression",
    "augmented_assignment_expression",
    "assignment_statement",
    "compound_assignment_expr",
    "variable_declarator",
  ],
  number: [
    "integer",
    "float",
    "number",
    "int_literal",
    "float_literal",
    "integer_literal",
    "decimal_integer_literal",
    "decimal_floating_point_literal",
  ],
  boolean: ["true", "false", "boolean_literal"],
  nothing: ["none", "null", "undefined"],
  string: ["string", "template_string", "interpreted_string_literal", "string_literal"],
  list: ["list", "array", "tuple", "set", "expression_list"],
  mapping: ["dictionary", "object"],
  name: ["identifier"],
  member: ["attribute", "member_expression"],
  subscript: ["subscript", "subscript_expression", "index_expression", "array_access"],
  call: ["call", "call_expression", "new_expression", "method_invocation"],
  arguments: ["argument_list", "arguments"],
  group: ["parenthesized_expression"],
  choice: ["conditional_expression", "ternary_expression"],
  function: [
    "function_definition",
    "function_declaration",
    "function_expression",
    "generator_function_declaration",
    "method_definition",
    "method_declaration",
    "function_item",
    "arrow_function",
    "lambda",
  ],
  class: ["class_definition", "class_declaration"],
  loop: ["for_statement", "for_in_statement", "while_statement", "do_statement"],
  block: ["block", "statement_block", "module", "program", "source_file", "statement_list", "switch_case"],
  import: [
    "import_statement",
    "import_from_statement",
    "future_import_statement",
    "import_declaration",
    "use_declaration",
  ],
} as const;

export type Role = keyof typeof ROLES;

export function typesOf(...roles: Role[]): string[] {
  return roles.flatMap((role) => ROLES[role]);
}

export function is(node: Node | null | undefined, ...roles: Role[]): boolean {
  const type = node?.isNamed ? node.type : "";
  return roles.some((role) => (ROLES[role] as readonly string[]).includes(type));
}

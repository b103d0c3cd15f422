import type { Grammar } from "../../syntax/grammar.ts";
import { field, partsOf } from "../../syntax/tree.ts";

export const grammar: Grammar = {
  name: "ruby",
  roles: {
    root: "program",
    block: "body_statement block_body then do",
    comment: "comment",
    function: "method singleton_method lambda block do_block",
    class: "class module",
    parameters: "method_parameters block_parameters lambda_parameters",
    call: "call",
    arguments: "argument_list",
    name: "identifier constant instance_variable class_variable global_variable",
    self: "self",
    member: "scope_resolution",
    propertyName: "hash_key_symbol",
    subscript: "element_reference",
    range: "range",
    parameter: "optional_parameter keyword_parameter splat_parameter hash_splat_parameter block_parameter",
    pattern: "left_assignment_list destructured_parameter",
    binary: "binary",
    unary: "unary",
    ternary: "conditional",
    group: "parenthesized_statements",
    spread: "splat_argument hash_splat_argument",
    assignment: "assignment",
    compoundAssignment: "operator_assignment",
    number: "integer float",
    boolean: "true false",
    null: "nil",
    string: "string simple_symbol bare_string heredoc_body",
    regex: "regex",
    stringContent: "string_content heredoc_content escape_sequence",
    interpolation: "interpolation",
    list: "array string_array",
    mapping: "hash",
    pair: "pair",
    if: "if elsif unless if_modifier unless_modifier",
    else: "else",
    switch: "case case_match",
    case: "when in_clause",
    loop: "while until for while_modifier until_modifier",
    break: "break",
    continue: "next",
    return: "return",
    yield: "yield",
    try: "begin",
    catch: "rescue",
    finally: "ensure",
  },
  readCall(node) {
    const [name, list] = [field(node, "method"), field(node, "arguments")];
    return name && { callee: name, name, receiver: field(node, "receiver"), list, args: partsOf(list) };
  },
  readBranch(node) {
    const [condition, body, other] = [
      field(node, "condition"),
      field(node, "consequence", "body"),
      field(node, "alternative"),
    ];
    const [taken, otherwise] = node.type.startsWith("unless") ? [other, body] : [body, other];
    return condition && { condition, taken, otherwise };
  },
};

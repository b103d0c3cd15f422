import type { Grammar } from "../../syntax/grammar.ts";
import { field } from "../../syntax/tree.ts";

export const grammar: Grammar = {
  name: "bash",
  roles: {
    root: "program",
    block: "compound_statement do_group",
    comment: "comment",
    function: "function_definition",
    call: "command",
    name: "variable_name",
    binary: "binary_expression",
    unary: "unary_expression",
    ternary: "ternary_expression",
    assignment: "variable_assignment",
    number: "number",
    string: "string raw_string word",
    stringContent: "string_content",
    interpolation: "simple_expansion expansion command_substitution",
    list: "array",
    subscript: "subscript",
    if: "if_statement elif_clause",
    else: "else_clause",
    switch: "case_statement",
    case: "case_item",
    loop: "for_statement c_style_for_statement while_statement",
    assertion: "test_command",
  },
  readCall(node) {
    const name = field(node, "name");
    return name && { callee: name, name, receiver: null, list: null, args: node.childrenForFieldName("argument") };
  },
};

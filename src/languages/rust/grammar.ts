import type { Grammar } from "../../syntax/grammar.ts";
import { field, partsOf } from "../../syntax/tree.ts";

export const grammar: Grammar = {
  name: "rust",
  roles: {
    root: "source_file",
    block: "block",
    comment: "line_comment block_comment",
    function: "function_item closure_expression",
    class: "impl_item",
    import: "use_declaration",
    decorator: "attribute_item inner_attribute_item",
    type: "type_arguments type_parameters type_item",
    parameters: "parameters closure_parameters",
    pattern: "tuple_pattern tuple_struct_pattern slice_pattern",
    call: "call_expression macro_invocation",
    arguments: "arguments",
    name: "identifier",
    self: "self",
    member: "field_expression",
    propertyName: "field_identifier",
    subscript: "index_expression",
    range: "range_expression",
    binary: "binary_expression",
    unary: "unary_expression",
    group: "parenthesized_expression",
    await: "await_expression",
    assignment: "assignment_expression",
    declaration: "let_declaration const_item static_item",
    compoundAssignment: "compound_assignment_expr",
    number: "integer_literal float_literal",
    boolean: "boolean_literal",
    string: "string_literal raw_string_literal",
    character: "char_literal",
    stringContent: "string_content escape_sequence",
    list: "array_expression tuple_expression",
    expressionStatement: "expression_statement",
    if: "if_expression",
    else: "else_clause",
    switch: "match_expression",
    case: "match_arm",
    loop: "for_expression while_expression loop_expression",
    break: "break_expression",
    continue: "continue_expression",
    return: "return_expression",
  },
  readCall(node) {
    const name = field(node, "macro");
    const list = name && node.lastNamedChild;
    return name && { callee: name, name, receiver: null, list, args: partsOf(list) };
  },
  isInlineTest(item) {
    if (item.type !== "mod_item" && item.type !== "function_item") return false;
    for (let above = item.previousNamedSibling; above?.type === "attribute_item"; above = above.previousNamedSibling) {
      if (/^#\[(\w+::)?test\b/.test(above.text) || (item.type === "mod_item" && /\(test\)/.test(above.text)))
        return true;
    }
    return false;
  },
};

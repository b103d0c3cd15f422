import type { Node } from "../../syntax/grammar.ts";
import { field, partsOf } from "../../syntax/tree.ts";
import {
  assignedBy,
  CALLS,
  DEFINITIONS,
  FUNCTIONS,
  IMPORTS,
  oncePerNode,
  RETURNS,
  targetOf,
  UPDATES,
  within,
} from "./nodes.ts";

/** The value of a literal. A regular expression counts as its text. */
export type Value = string | number;

const STRINGS = [
  ...["string", "template_string", "raw_string", "string_literal", "interpreted_string_literal", "raw_string_literal"],
  ...["char_literal", "character_literal", "rune_literal", "regex_pattern", "word"],
];
const NUMBERS = [
  ...["integer", "float", "number", "int_literal", "float_literal", "integer_literal"],
  ...["decimal_integer_literal", "hex_integer_literal", "decimal_floating_point_literal"],
];
export const LITERALS = [...STRINGS, ...NUMBERS];
const INTERPOLATIONS = ["interpolation", "template_substitution", "simple_expansion", "expansion"];
const VARIABLES = [
  "this",
  "self",
  "variable_name",
  "shorthand_property_identifier",
  "command_substitution",
  "meta_property",
];
const PARAMETERS = ["parameters", "formal_parameters", "parameter_list", "lambda_parameters", "closure_parameters"];
const CHAINS = ["binary_operator", "binary_expression", "boolean_operator"];
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };
const MAX_DEFINITION_DEPTH = 3;

export function literalValue(literal: Node): Value {
  const { text, type } = literal;
  if (NUMBERS.includes(type)) {
    const digits = text.replaceAll("_", "");
    return /^0[xob]/i.test(digits) ? Number(digits.replace(/([nL]|[iu]\d+)$/, "")) : Number.parseFloat(digits);
  }
  const opening = /^\w{0,2}#*("""|'''|["'`])/.exec(type === "regex_pattern" ? "" : text);
  const quoted = opening ? text.slice(opening[0].length, text.lastIndexOf(opening[1] ?? "")) : text;
  // A pattern's word boundary is no letter of the word.
  const body = quoted.replace(/\\./g, (sequence) => (sequence === "\\b" ? "" : sequence));
  return body.replace(/\\(u[\da-f]{4}|x[\da-f]{2}|.)/gi, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
  );
}

export const valuesWithin = oncePerNode((node): readonly Value[] => within(node, LITERALS).map(literalValue));

/**
 * The literals that an expression is made of, or null if it depends on a variable. Names that the file defines once
 * are followed, and wrappers such as `Some(5)` or `new Set(["a"])` are seen through.
 */
export function constantsOf(node: Node, depth = 0): Value[] | null {
  if (LITERALS.includes(node.type) && within(node, INTERPOLATIONS).length === 0) return [literalValue(node)];
  if (VARIABLES.includes(node.type) || FUNCTIONS.includes(node.type)) return null;
  if (node.type === "identifier") return constantsNamed(node, depth);
  // `sys.argv` varies; `base64.b64decode(…)` and `re.ASCII` do not.
  if (node.type === "attribute" && node.parent?.type !== "call" && /^[a-z]\w*\.[a-z]/.test(node.text)) return null;
  const labels = [field(node, "function", "macro"), field(node, "attribute", "field", "name")];
  const parts = operandsOf(node).filter(
    (part) => part.type !== "identifier" || !labels.some((label) => label?.equals(part)),
  );
  const values: Value[] = [];
  for (const part of parts) {
    const inner = constantsOf(part, depth);
    if (!inner) return null;
    for (const value of inner) values.push(value);
  }
  return CALLS.includes(node.type) && values.length === 0 ? null : values;
}

/** A node's parts. Those of `a + b + c` come in one list, since a long chain is nested deeper than the stack. */
function operandsOf(node: Node): Node[] {
  const later: Node[][] = [];
  let parts = partsOf(node);
  while (CHAINS.includes(node.type) && parts[0]?.type === node.type) {
    later.push(parts.slice(1));
    parts = partsOf(parts[0]);
  }
  return [...parts, ...later.reverse().flat()];
}

function constantsNamed(name: Node, depth: number): Value[] | null {
  const definition = definitionOf(name);
  if (definition === undefined)
    return /^[A-Z]/.test(name.text) || bindingsIn(name.tree.rootNode).imported.has(name.text) ? [] : null;
  const values = definition && depth < MAX_DEFINITION_DEPTH ? constantsOf(definition, depth + 1) : null;
  return values?.length ? values : null;
}

/** The one expression that the file gives this name: null if it takes several values, undefined if none. */
export function definitionOf(name: Node): Node | null | undefined {
  return bindingsIn(name.tree.rootNode).defined.get(name.text);
}

type Bindings = { defined: Map<string, Node | null>; imported: Set<string> };

const bindingsIn = oncePerNode((root): Bindings => {
  const namesIn = (types: string[]): string[] =>
    within(root, types).flatMap((node) => within(node, ["identifier"]).map(({ text }) => text));
  const defined = new Map<string, Node | null>(namesIn(PARAMETERS).map((name) => [name, null]));
  for (const write of within(root, [...DEFINITIONS, ...UPDATES])) {
    const name = targetOf(write)?.text ?? "";
    defined.set(name, defined.has(name) || UPDATES.includes(write.type) ? null : assignedBy(write));
  }
  return { defined, imported: new Set(namesIn(IMPORTS)) };
});

/** The constant with which these statements end, by returning, assigning or printing it. Null if they compute. */
export function answerOf(statements: readonly Node[]): Value[] | null {
  const last = statements.at(-1);
  const inner = last?.type === "expression_statement" ? last.firstNamedChild : last;
  if (!inner) return null;
  if (RETURNS.includes(inner.type)) return partsOf(inner).length > 0 ? constantsOf(inner) : null;
  if (DEFINITIONS.includes(inner.type)) return constantsOf(assignedBy(inner) ?? inner);
  if (inner.type === "command")
    return /^(echo|printf)\b/.test(inner.text) ? (constantsOf(inner)?.slice(1) ?? null) : null;
  return /_statement$/.test(inner.type) || last?.type === "expression_statement" ? null : constantsOf(inner);
}

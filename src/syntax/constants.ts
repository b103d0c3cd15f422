import { argumentsOf, calleeText, callOf, memberOf } from "./calls.ts";
import { assignedBy, targetOf, WRITES } from "./expressions.ts";
import type { Node, Role } from "./grammar.ts";
import { is, within } from "./roles.ts";
import { field, oncePerNode, partsOf } from "./tree.ts";

/** The value of a literal. A regular expression counts as its text. */
export type Constant = string | number;

export const LITERALS = ["string", "character", "regex", "number"] as const;

const CONTROL_FLOW: Role[] = ["if", "switch", "loop", "break", "continue", "try", "throw", "assertion", "import"];
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };
const MAX_DEFINITION_DEPTH = 3;

export function literalValue(literal: Node): Constant {
  const { text } = literal;
  if (is(literal, "number")) {
    const digits = text.replaceAll("_", "");
    return /^0[xob]/i.test(digits) ? Number(digits.replace(/([nL]|[iu]\d+)$/, "")) : Number.parseFloat(digits);
  }
  const opening = (is(literal, "regex") ? /^(\/)/ : /^\w{0,2}#*("""|'''|["'`])/).exec(text);
  const quoted = opening ? text.slice(opening[0].length, text.lastIndexOf(opening[1] ?? "")) : text;
  // A pattern's word boundary is no letter of the word.
  const body = quoted.replace(/\\./g, (sequence) => (sequence === "\\b" ? "" : sequence));
  return body.replace(/\\(u[\da-f]{4}|x[\da-f]{2}|.)/gi, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
  );
}

export const valuesWithin = oncePerNode((node): readonly Constant[] => within(node, ...LITERALS).map(literalValue));

/**
 * The literals that an expression is made of, or null if it depends on a variable. Names that the file defines once
 * are followed, and wrappers such as `Some(5)` or `new Set(["a"])` are seen through.
 */
export function constantsOf(node: Node, depth = 0): Constant[] | null {
  if (is(node, ...LITERALS) && within(node, "interpolation").length === 0) return [literalValue(node)];
  if (is(node, "name", "shorthand")) return constantsNamed(node, depth);
  if (is(node, "self", "function") || readsSurroundings(node)) return null;
  const labels = [callOf(node)?.name, memberOf(node)?.name, field(node, "name")];
  const values: Constant[] = [];
  for (const part of operandsOf(node)) {
    const inner = is(part, "name") && labels.some((label) => label?.equals(part)) ? [] : constantsOf(part, depth);
    if (!inner) return null;
    for (const value of inner) values.push(value);
  }
  return is(node, "call", "interpolation") && values.length === 0 ? null : values;
}

/** `sys.argv` and `$(date)` vary; `base64.b64decode(…)` and `re.ASCII` do not. */
function readsSurroundings(node: Node): boolean {
  if (is(node, "interpolation")) return within(node, "call").length > 0;
  if (!is(node, "member") || callOf(node.parent)?.callee.equals(node)) return false;
  const owner = /^([a-z]\w*)\.[a-z]/.exec(node.text)?.[1];
  return owner !== undefined && !bindingsIn(node.tree.rootNode).defined.has(owner);
}

/** A node's parts. Those of `a + b + c` come in one list, since a long chain is nested deeper than the stack. */
function operandsOf(node: Node): Node[] {
  const later: Node[][] = [];
  let parts = partsOf(node);
  while (is(node, "binary") && is(parts[0], "binary")) {
    later.push(parts.slice(1));
    parts = partsOf(parts[0]);
  }
  return [...parts, ...later.reverse().flat()];
}

function constantsNamed(name: Node, depth: number): Constant[] | null {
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

const bindingsIn = oncePerNode((root) => {
  const namesIn = (role: Role): string[] =>
    within(root, role).flatMap((node) => within(node, "name").map(({ text }) => text));
  const defined = new Map<string, Node | null>(namesIn("parameters").map((name) => [name, null]));
  for (const write of within(root, ...WRITES, "update")) {
    const name = targetOf(write)?.text ?? "";
    defined.set(name, defined.has(name) || is(write, "compoundAssignment", "update") ? null : assignedBy(write));
  }
  return { defined, imported: new Set(namesIn("import")) };
});

/** The constant with which these statements end, by returning, assigning or printing it. Null if they compute. */
export function constantResult(statements: readonly Node[]): Constant[] | null {
  const last = statements.at(-1);
  const inner = is(last, "expressionStatement") ? last?.firstNamedChild : last;
  if (!inner) return null;
  if (is(inner, "return")) return partsOf(inner).length > 0 ? constantsOf(inner) : null;
  if (is(inner, "assignment", "declaration")) return constantsOf(assignedBy(inner) ?? inner);
  // With no brackets a call is a command, as in `exit 1`, and not a wrapper, as in `Some(1)`.
  const [call] = within(inner, "call");
  if (call?.startIndex === inner.startIndex && !/^[([{]/.test(callOf(call)?.list?.text ?? "")) {
    const printed = /^(echo|printf)$/.test(calleeText(call)) ? argumentsOf(call).map((it) => constantsOf(it)) : [null];
    return printed.every((values) => values !== null) ? printed.flat() : null;
  }
  const isKeyword =
    inner.namedChildCount === 0 && !is(inner, ...LITERALS, "boolean", "null", "name", "list", "mapping");
  return isKeyword || is(inner, ...CONTROL_FLOW) || is(last, "expressionStatement") ? null : constantsOf(inner);
}

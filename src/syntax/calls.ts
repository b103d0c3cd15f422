import { type Call, grammarOf, type Node } from "./grammar.ts";
import { is } from "./roles.ts";
import { field, partsOf } from "./tree.ts";

export function callOf(node: Node | null | undefined): Call | null {
  if (!node || !is(node, "call")) return null;
  const own = grammarOf(node).readCall?.(node);
  const callee = field(node, "function", "constructor");
  if (own || !callee) return own ?? null;
  const [member, list] = [memberOf(callee), field(node, "arguments")];
  // `sum(x for x in xs)` has one argument and no list around it.
  const args = list && !is(list, "arguments") ? [list] : partsOf(list);
  return { callee, name: member?.name ?? callee, receiver: member?.object ?? null, list, args };
}

/** What is called, as it is written: `os.path.join`. */
export function calleeText(node: Node | null | undefined): string {
  const call = callOf(node);
  if (!call) return "";
  return call.receiver && call.callee.equals(call.name) ? `${call.receiver.text}.${call.name.text}` : call.callee.text;
}

/** The last name of what is called: `join` in `os.path.join(…)`, `new` in `Vec::new()`. */
export function calledName(node: Node | null | undefined): string {
  return callOf(node)?.name.text.split("::").at(-1) ?? "";
}

export function argumentsOf(node: Node | null | undefined): Node[] {
  return callOf(node)?.args ?? [];
}

/** The call of which `node` is an argument. */
export function callAround(node: Node): Node | null {
  return is(node.parent, "arguments") ? (node.parent?.parent ?? null) : null;
}

export function memberOf(node: Node | null | undefined): { object: Node; name: Node } | null {
  const [object, ...rest] = is(node, "member") ? partsOf(node) : [];
  const name = rest.at(-1);
  return object && name ? { object, name } : null;
}

export function subscriptOf(node: Node | null | undefined): { object: Node; index: Node } | null {
  const parts = is(node, "subscript") ? partsOf(node) : [];
  const [object, index] = [parts[0], parts.at(-1)];
  return object && index ? { object, index } : null;
}

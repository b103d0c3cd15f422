import { type Grammar, grammarOf, type Node, type Role } from "./grammar.ts";

const typeLists = new WeakMap<Grammar, Map<Role, string[]>>();

function typesOf(grammar: Grammar, role: Role): string[] {
  const lists = typeLists.get(grammar) ?? new Map<Role, string[]>();
  const types = lists.get(role) ?? grammar.roles[role]?.split(" ") ?? [];
  if (!lists.has(role)) typeLists.set(grammar, lists.set(role, types));
  return types;
}

export function is(node: Node | null | undefined, ...roles: Role[]): boolean {
  if (!node?.isNamed) return false;
  const [grammar, { type }] = [grammarOf(node), node];
  return roles.some((role) => typesOf(grammar, role).includes(type));
}

/** `root` and what is under it that has one of these roles, in the order of the text. */
export function within(root: Node, ...roles: Role[]): Node[] {
  const types = new Set(roles.flatMap((role) => typesOf(grammarOf(root), role)));
  return types.size === 0 ? [] : root.descendantsOfType([...types]).filter((node) => node.isNamed);
}

/** The nearest ancestor with one of these roles. */
export function enclosing(node: Node, ...roles: Role[]): Node | null {
  let ancestor = node.parent;
  while (ancestor && !is(ancestor, ...roles)) ancestor = ancestor.parent;
  return ancestor;
}

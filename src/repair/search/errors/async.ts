import type { Remedy } from "../../../languages/facts/repair.ts";
import { calledName, memberOf, subscriptOf } from "../../../syntax/calls.ts";
import { type Edit, insert, replace } from "../../../syntax/edit.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { functionsNamed } from "../../../syntax/names.ts";
import { enclosing, is } from "../../../syntax/roles.ts";
import type { Source } from "../../../syntax/source.ts";

export const missingAsync: Remedy = {
  mistake: "`await` in a function that is not async",
  errors: ["syntax"],
  *edits({ source, line }) {
    const column = source.lines[line - 1]?.text.search(/\bawait\b/) ?? -1;
    const node = column === -1 ? null : source.root.descendantForPosition({ row: line - 1, column });
    const owner = node && enclosing(node, "function");
    if (owner && !owner.text.startsWith("async")) yield insert(owner.startIndex, "async ", 0.4);
  },
};

export const missingAwait: Remedy = {
  mistake: "a missing `await`",
  errors: ["wrongType"],
  *edits({ source, nodes }) {
    const [first] = nodes;
    if (first) for (const node of source.scopeOf(first).nodes) yield* awaited(source, node, 0.5);
  },
};

/** Awaits a call inside an async function, cheaply if the file shows that the callee is async. */
export function* awaited(source: Source, node: Node, cost: number): Iterable<Edit> {
  if (!is(node, "call") || is(node.parent, "await") || !enclosing(node, "function")?.text.startsWith("async")) return;
  const isAsync = functionsNamed(source, calledName(node)).some(({ text }) => /^async|new Promise/.test(text));
  const isChained = memberOf(node.parent) ?? subscriptOf(node.parent);
  yield replace(node, isChained ? `(await ${node.text})` : `await ${node.text}`, cost + (isAsync ? 0 : 1.5));
}

import { takeFirst } from "../../core/lists.ts";
import type { Node } from "../../syntax/grammar.ts";
import { enclosing, is, within } from "../../syntax/roles.ts";
import { branchOf } from "../../syntax/statements.ts";
import { ancestorsOf, codeKey, contains, field, isField, partsOf } from "../../syntax/tree.ts";
import { wordsIn } from "./driver.ts";

/** Something that can keep a piece of the driver from running, or its error from being seen. */
export type Guard = { kind: "catch" | "condition" | "wrapper"; text: string };

const MAIN_BLOCK =
  /^\(? ?(__name__ == ['"]__main__['"]|require \. main ===? module|import \. meta \. main|__FILE__ == \S+|\S+ == __FILE__) ?\)?$/;
const SHORT_CIRCUIT = /^(and|or|&&|\|\||\?\?)$/;
const EXITS = /^(sys\.|process\.|os\._?|raise System)?(exit|quit|Exit)\b/;

export function guardsOf(node: Node): Guard[] {
  const chain = [node, ...ancestorsOf(node)];
  const around = chain.flatMap((inner) => (inner.parent && guardBy(inner.parent, inner)) ?? []);
  const scope = enclosing(node, "function");
  const skips = (jump: Node): boolean =>
    is(jump, "break", "continue") || /^(break|continue)$/.test(jump.text)
      ? contains(enclosing(jump, "loop", "function"), node)
      : /^return\b/.test(jump.text) || EXITS.test(jump.text);
  const jumps = within(scope ?? node.tree.rootNode, "return", "break", "continue", "throw", "call").filter(
    (jump) => jump.endIndex <= node.startIndex && skips(jump) && enclosing(jump, "function")?.id === scope?.id,
  );
  return [
    ...around,
    ...jumps.map((jump): Guard => ({ kind: "condition", text: ancestorsOf(jump).map(testOf).find(Boolean) ?? "" })),
  ];
}

/** A guard in `after` that `before` had not. With `mayChange`, a condition may be reworded. */
export function newGuard(before: readonly Guard[], after: readonly Guard[], mayChange: boolean): Guard | undefined {
  const old = [...before];
  const changed = after.filter(
    (guard) => !takeFirst(old, ({ kind, text }) => kind === guard.kind && text === guard.text),
  );
  const isReworded = (guard: Guard): boolean =>
    guard.kind === "condition" &&
    !!takeFirst(
      old,
      ({ kind, text }) => kind === "condition" && wordsIn(text).some((word) => wordsIn(guard.text).includes(word)),
    );
  return changed.find((guard) => !(mayChange && isReworded(guard)));
}

function guardBy(outer: Node, inner: Node): Guard | null {
  const handlers = partsOf(outer).filter((part) => is(part, "catch"));
  if (handlers.length > 0)
    return { kind: "catch", text: handlers.map(({ text }) => text.split(/[:{\n]/, 1)[0]).join() };
  const [left, operator, right] = outer.childCount === 3 ? outer.children : [];
  // `with suppress(KeyError): …`, `main().catch(…)`, and a shell's `run || true`.
  const isCaught =
    (outer.firstChild?.text === "with" && /suppress|raises/i.test(partsOf(outer)[0]?.text ?? "")) ||
    (is(outer, "member") && right?.text === "catch") ||
    (!is(outer, "binary") && operator?.text === "||" && left?.equals(inner));
  if (isCaught) return { kind: "catch", text: "" };
  if (isField(inner, "body") && mayNotRun(outer)) return { kind: "wrapper", text: "" };
  if (left && right?.equals(inner) && SHORT_CIRCUIT.test(operator?.text ?? ""))
    return { kind: "condition", text: codeKey(left) };
  const test = testOf(outer);
  return test && test !== codeKey(inner) && !MAIN_BLOCK.test(test) ? { kind: "condition", text: test } : null;
}

/** A `for` loop may run no times, and a callback may be called under a catch or not at all. */
function mayNotRun(node: Node): boolean {
  if (is(node, "loop")) return node.text.startsWith("for");
  return (
    is(node, "function") &&
    !field(node, "name") &&
    !is(node.parent, "declaration", "group") &&
    !isField(node, "function")
  );
}

/** The condition of a branch, a `while` loop or a comprehension. */
function testOf(node: Node): string {
  const decides = is(node, "if", "ternary", "switch") || (is(node, "loop") && /^(while|until)/.test(node.text));
  const test = decides
    ? (branchOf(node)?.condition ?? field(node, "condition") ?? partsOf(node)[0])
    : is(node, "comprehension") && partsOf(node).find((part) => part.firstChild?.text === "if");
  return test ? codeKey(test) : "";
}

import type { Slip } from "../../../languages/facts/repair.ts";
import { callOf } from "../../../syntax/calls.ts";
import { between, type Edit, insert, replace, together } from "../../../syntax/edit.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { type Rewrite, rewriteSigns } from "../../../syntax/rewrite.ts";
import { is } from "../../../syntax/roles.ts";
import type { Source } from "../../../syntax/source.ts";
import { addAfter, addBefore, linesOf } from "../../../syntax/statement-edits.ts";
import { isStatement } from "../../../syntax/statements.ts";
import { field, partsOf } from "../../../syntax/tree.ts";

const OTHER_KEYWORDS: readonly Rewrite[] = [
  ["break", { continue: 3 }],
  ["continue", { break: 3 }],
  ["if", { while: 4 }],
  ["while", { if: 4.5 }],
];

export const controlFlow: Slip = {
  mistake: "a slip in the flow of control",
  *edits(node, source) {
    if (is(node, "if", "loop", "break", "continue")) yield* rewriteSigns(source, node, OTHER_KEYWORDS);
    if (!isStatement(node)) return;
    const value = is(node, "expressionStatement") ? node.firstNamedChild : null;
    const receiver = callOf(value)?.receiver ?? callOf(value)?.args[0];
    if (is(value, "member")) yield { ...insert(value?.endIndex ?? 0, "()", 1.5), mistake: "a missing call" };
    if (is(receiver, "name", "member"))
      yield { ...insert(node.startIndex, `${receiver?.text} = `, 3.2), mistake: "a result that is thrown away" };
    yield* moved(node, source);
  },
};

/** Out of the block that it begins or ends, or into the block before it. */
function* moved(node: Node, source: Source): Iterable<Edit> {
  const mistake = "a statement in the wrong block";
  const siblings = partsOf(node.parent);
  const owner = node.parent?.parent;
  const move = (added: Edit[], cost: number): Edit[] =>
    added.length > 0 ? [{ ...together(source.text, [...added, lineRemoval(source, node)], cost), mistake }] : [];
  const lines = linesOf(source, node);
  if (!source.ownLines(node)) return;
  if (owner && isStatement(owner) && !is(owner, "function", "class") && siblings.length > 1) {
    if (siblings[0]?.id === node.id) yield* move(addBefore(source, owner, lines, 0), 4);
    if (siblings.at(-1)?.id === node.id) yield* move(addAfter(source, owner, lines, 0), 3.4);
  }
  const index = siblings.findIndex(({ id }) => id === node.id);
  const lastInside = partsOf(field(siblings[index - 1], "body", "consequence")).at(-1);
  if (lastInside) yield* move(addAfter(source, lastInside, lines, 0), 4);
  const firstInside = is(siblings[index + 1], "loop") ? partsOf(field(siblings[index + 1], "body"))[0] : null;
  if (firstInside) yield* move(addBefore(source, firstInside, lines, 0), 4.2);
}

/** With the line break before it, so that the end of its line stays free for an insertion. */
function lineRemoval({ lines }: Source, node: Node): Edit {
  const start = lines[node.startPosition.row - 1]?.endIndex ?? 0;
  return replace(between(start, lines[node.endPosition.row]?.endIndex ?? node.endIndex), "", 0);
}

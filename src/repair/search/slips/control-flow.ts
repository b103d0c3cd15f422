import type { Node } from "../../../syntax/grammar.ts";
import { field, partsOf } from "../../../syntax/tree.ts";
import { between, type Edit, insert, replace, together } from "../edit.ts";
import { callOf, isStatement } from "../syntax/parts.ts";
import { is } from "../syntax/roles.ts";
import type { Source } from "../syntax/source.ts";
import { addAfter, addBefore, linesOf } from "../syntax/statements.ts";
import type { Slip } from "./slip.ts";

const OTHER_KEYWORDS: Record<string, [string, number][]> = {
  break: [["continue", 3]],
  continue: [["break", 3]],
  if: [
    ["while", 4],
    ["elif", 4],
  ],
  while: [["if", 4.5]],
  elif: [["if", 4]],
  var: [["let", 4]],
  in: [["of", 2]],
  of: [["in", 4]],
};

export const controlFlow: Slip = {
  slip: "a slip in the flow of control",
  *edits(node, source) {
    if (/_(statement|clause|declaration)$/.test(node.type)) yield* otherKeywords(node, source);
    if (!isStatement(node)) return;
    const value = node.type === "expression_statement" ? node.firstNamedChild : null;
    const receiver = callOf(value)?.receiver ?? callOf(value)?.args[0];
    if (is(value, "member")) yield { ...insert(value?.endIndex ?? 0, "()", 1.5), slip: "a missing call" };
    if (is(receiver, "name", "member"))
      yield { ...insert(node.startIndex, `${receiver?.text} = `, 3.2), slip: "a result that is thrown away" };
    yield* moved(node, source);
  },
};

function otherKeywords(node: Node, { isPython }: Source): Edit[] {
  const foreign = isPython ? "of" : "elif";
  return node.children.flatMap((token) =>
    (OTHER_KEYWORDS[token.type] ?? [])
      .filter(([word]) => word !== foreign)
      .map(([word, cost]) => replace(token, word, cost)),
  );
}

/** Out of the block that it begins or ends, or into the block before it. */
function* moved(node: Node, source: Source): Iterable<Edit> {
  const slip = "a statement in the wrong block";
  const siblings = partsOf(node.parent);
  const owner = node.parent?.parent;
  const move = (added: Edit[], cost: number): Edit[] =>
    added.length > 0 ? [{ ...together(source.text, [...added, lineRemoval(source, node)], cost), slip }] : [];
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
  return replace(
    between(lines[node.startPosition.row - 1]?.endIndex ?? 0, lines[node.endPosition.row]?.endIndex ?? node.endIndex),
    "",
    0,
  );
}

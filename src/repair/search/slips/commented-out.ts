import type { Slip } from "../../../languages/facts/repair.ts";
import { type Edit, replace, together } from "../../../syntax/edit.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { is } from "../../../syntax/roles.ts";
import type { Source } from "../../../syntax/source.ts";
import { isDocstring, isStatement } from "../../../syntax/statements.ts";
import { COMMENT_MARK, isCode } from "../errors/commented-line.ts";

export const commentedOut: Slip = {
  mistake: "code that was left commented out",
  *edits(node, source) {
    if (!isStatement(node)) return;
    // A comment that opens a block hangs on the block's owner.
    const before = node.previousNamedSibling ?? node.parent?.previousNamedSibling;
    for (const neighbour of [before, node.nextNamedSibling]) {
      if (!neighbour || !source.ownLines(neighbour)) continue;
      if (isDocstring(neighbour)) yield* unquoted(neighbour);
      if (is(neighbour, "comment")) yield* uncommented(neighbour, source, neighbour === before);
    }
  },
};

/** Each comment of the run that `nearest` begins or ends, and the whole run. */
function* uncommented(nearest: Node, source: Source, isBefore: boolean): Iterable<Edit> {
  const run: Node[] = [];
  for (let next: Node | null = nearest; next && is(next, "comment") && source.ownLines(next); ) {
    run.push(next);
    next = isBefore ? next.previousNamedSibling : next.nextNamedSibling;
  }
  const code = run.filter(({ text }) => isCode(text.replace(COMMENT_MARK, "")));
  const edits = code.map((comment) => replace(comment, comment.text.replace(COMMENT_MARK, ""), 2.5));
  yield* edits;
  if (edits.length > 1) yield together(source.text, edits, 3);
}

function* unquoted(string: Node): Iterable<Edit> {
  const inside = string.text.slice(3, -3).trim();
  if (/^("""|''')/.test(string.text) && isCode(inside.split("\n")[0] ?? "")) yield replace(string, inside, 2.5);
}

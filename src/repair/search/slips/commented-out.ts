import type { Remedy, Slip } from "../../../languages/facts/repair.ts";
import { between, type Edit, replace, together } from "../../../syntax/edit.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { is } from "../../../syntax/roles.ts";
import { indentationOf, type Source } from "../../../syntax/source.ts";
import { isDocstring, isStatement } from "../../../syntax/statements.ts";

const LINES_AROUND = 4;
const CODE =
  /^([\w.[\], ]+ ?[-+*/]?=[^=]|[\w.]+(\(.*\)|\+\+|--);?$|(return|break|continue|const|let)\b|(if|for|while)\b.*[:{)]$)/;
const PRINTS = /^(print|console\.\w+)\(/;
const COMMENT_MARK = /^(#|\/\/) ?/;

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

/** A block whose header, or whose only statement, has become a comment. */
export const commentedLine: Remedy = {
  mistake: "code that was left commented out",
  errors: ["syntax"],
  *edits({ source, line: number }) {
    for (const { text, startIndex } of source.lines.slice(Math.max(0, number - LINES_AROUND), number + 1)) {
      const [mark] = COMMENT_MARK.exec(text.trim()) ?? [];
      const start = startIndex + indentationOf(text).length;
      if (mark && isCode(text.trim().slice(mark.length))) yield replace(between(start, start + mark.length), "", 0.5);
    }
  },
};

function isCode(line: string): boolean {
  return CODE.test(line.trim()) && !PRINTS.test(line.trim());
}

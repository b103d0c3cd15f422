import type { Remedy } from "../../../languages/facts/repair.ts";
import { between, replace } from "../../../syntax/edit.ts";
import { indentationOf } from "../../../syntax/source.ts";

const LINES_AROUND = 4;
const CODE =
  /^([\w.[\], ]+ ?[-+*/]?=[^=]|[\w.]+(\(.*\)|\+\+|--);?$|(return|break|continue|const|let)\b|(if|for|while)\b.*[:{)]$)/;
const PRINTS = /^(print|console\.\w+)\(/;
export const COMMENT_MARK = /^(#|\/\/) ?/;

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

export function isCode(line: string): boolean {
  return CODE.test(line.trim()) && !PRINTS.test(line.trim());
}

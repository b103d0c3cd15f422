import { partnerOf } from "../../syntax/tokens.ts";
import type { FileDiff, TokenChange } from "./changes.ts";

const CLOSER = /^(\}|fi|done|esac|end)$/;
const CLOSING_LINE = /^\s*([)\]}]|(fi|done|esac|end|else|elif|elsif|elseif)\b)/;

/** Whether a change ends a block of several lines, or takes such an end away. */
export function movesBlockEnd({ removed, added, from, to }: TokenChange, { before, after }: FileDiff): boolean {
  const sides = [
    { changed: removed, all: before, start: from },
    { changed: added, all: after, start: to },
  ];
  return sides.some(({ changed, all, start }) =>
    changed.some(({ text, line }, offset) => {
      const partner = all[partnerOf(all, start + offset)];
      const beginsLine = all[start + offset - 1]?.line !== line;
      return CLOSER.test(text) && (partner ? partner.line !== line : beginsLine || text !== "}");
    }),
  );
}

/** A block's end fits many places. Only the indentation that the file had says which is meant. */
export function followsIndentation(diff: FileDiff): boolean {
  const [was = [], is = []] = [diff.before, diff.after].map(
    (tokens) => diff.textOf(tokens).match(/^[ \t]*\S.*/gm) ?? [],
  );
  const indents = (lines: string[]): string =>
    lines.flatMap((it) => (CLOSING_LINE.test(it) ? [] : it.search(/\S/))).join();
  return indents(was) === indents(is) && mismatchesIn(is) < mismatchesIn(was);
}

/** How many levels of indentation end without a closing line, and how many closing lines end none. */
function mismatchesIn(lines: readonly string[]): number {
  let open = [0];
  let count = 0;
  for (const line of [...lines, "."]) {
    const width = line.search(/\S/);
    const kept = open.filter((level) => level <= width);
    count += Math.abs(open.length - kept.length - Number(CLOSING_LINE.test(line)));
    open = kept.at(-1) === width ? kept : [...kept, width];
  }
  return count;
}

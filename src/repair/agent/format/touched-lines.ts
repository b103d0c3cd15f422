import { diffArrays } from "diff";
import { indentOf } from "../edit/lines.ts";

/** Past this many differing lines a file does not follow its formatter, and the comparison would be quadratic. */
const MAX_CHANGED_LINES = 2000;

/** The lines of the edited text from `start` on, and what the formatter made of them. */
type Block = { start: number; edited: string[]; formatted: string[] };

/** `edited`, with the formatter's changes only on lines that differ from `original`. */
export function formatTouchedLines(original: string[], edited: string[], formatted: string[]): string[] {
  const edits = diffArrays(original, edited, { maxEditLength: MAX_CHANGED_LINES });
  const blocks = blocksOf(edited, formatted);
  if (!edits || !blocks) return edited;
  const touched = edits.flatMap(({ added, removed, value }) => (removed ? [] : value.map(() => added)));

  const isTouched = ({ start, edited: { length } }: Block): boolean =>
    length === 0 ? Boolean(touched[start - 1] || touched[start]) : touched.slice(start, start + length).every(Boolean);
  // A line must stay in step with neighbours that keep an indentation which the formatter would change.
  const holdsItsIndent = (block: Block | undefined): boolean =>
    block !== undefined && !isTouched(block) && isReindented(block);
  return blocks.flatMap((block, index) => {
    const isPinned = isReindented(block) && (holdsItsIndent(blocks[index - 1]) || holdsItsIndent(blocks[index + 1]));
    return isTouched(block) && !isPinned ? block.formatted : block.edited;
  });
}

function isReindented({ edited: [before], formatted: [after] }: Block): boolean {
  return Boolean(before?.trim() && after?.trim()) && indentOf(before ?? "") !== indentOf(after ?? "");
}

/** Lines that differ only in layout pair up, each in a block of its own. What lies between two pairs is one block. */
function blocksOf(edited: string[], formatted: string[]): Block[] | null {
  const gist = (line: string): string => line.replace(/[\s"',;]/g, "");
  const changes = diffArrays(edited.map(gist), formatted.map(gist), { maxEditLength: MAX_CHANGED_LINES });
  if (!changes) return null;
  const blocks: Block[] = [];
  let [start, from, to, next] = [0, 0, 0, 0];
  const close = (): void => {
    if (next > start || to > from)
      blocks.push({ start, edited: edited.slice(start, next), formatted: formatted.slice(from, to) });
    [start, from] = [next, to];
  };
  for (const { added, removed, count } of changes) {
    if (added) to += count;
    else if (removed) next += count;
    else {
      close();
      for (let pair = 0; pair < count; pair++) {
        [next, to] = [next + 1, to + 1];
        close();
      }
    }
  }
  close();
  return blocks;
}

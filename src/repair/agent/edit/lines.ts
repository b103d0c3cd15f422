import { diffArrays } from "diff";

/** `ending` is empty only on a last line that has none. */
type EndedLine = { text: string; ending: string };

/** Always ends with a line that has no ending, which is empty if the text ends in a newline. */
export function splitLines(text: string): EndedLine[] {
  const parts = text.split(/(\r?\n)/);
  return Array.from({ length: (parts.length + 1) / 2 }, (_, index) => ({
    text: parts[2 * index] ?? "",
    ending: parts[2 * index + 1] ?? "",
  }));
}

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}

/** Lines `start` up to `end` give way to `after`. `before` is how the editor spelt them, which may differ from the file. */
export type LineSplice = {
  start: number;
  before: readonly string[];
  after: readonly string[];
  adapt?: (line: string) => string;
};

/** A line that the edit leaves as it was keeps its bytes. A new line takes the ending of its neighbour. */
export function applySplice(lines: readonly EndedLine[], { start, before, after, adapt }: LineSplice): string {
  const end = start + before.length;
  const endingNear = (index: number): string =>
    lines[Math.min(index, end - 1)]?.ending || lines[Math.min(index, end - 1) - 1]?.ending || "\n";
  const written: EndedLine[] = [];
  let at = start;
  for (const { added, removed, value } of differences(before, after)) {
    if (added) {
      const ending = endingNear(Math.max(start, at - 1));
      for (const text of value) written.push({ text: adapt?.(text) ?? text, ending });
      continue;
    }
    if (!removed) for (let index = at; index < at + value.length; index++) written.push(lines[index] as EndedLine);
    at += value.length;
  }
  const all = [...lines.slice(0, start), ...written, ...lines.slice(end)];
  return all
    .map(({ text, ending }, index) => text + (index === all.length - 1 ? "" : ending || endingNear(end)))
    .join("");
}

type Difference = { added: boolean; removed: boolean; value: readonly string[] };

/** Past this, a rewrite has little in common with the file, and the search for what it has would be quadratic. */
const MAX_CHANGED_LINES = 2000;

function differences(before: readonly string[], after: readonly string[]): Difference[] {
  return (
    diffArrays([...before], [...after], { maxEditLength: MAX_CHANGED_LINES }) ?? [
      { added: false, removed: true, value: before },
      { added: true, removed: false, value: after },
    ]
  );
}

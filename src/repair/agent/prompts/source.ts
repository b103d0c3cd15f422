import { fileLines } from "../../../core/file-text.ts";
import { clip } from "../../../core/text.ts";

const MAX_LINE_LENGTH = 1000;
/** Leaving out fewer lines saves little, and costs a step if they are needed. */
const MIN_GAP = 35;

/** Source as the model always sees it. Nothing but the bar stands between a number and its line's own indentation. */
export function numbered(lines: readonly string[], first: number): string {
  return lines.map((line, index) => `${first + index}|${clip(line, MAX_LINE_LENGTH)}`).join("\n");
}

/** The lines within `reach` of any of `centres`. */
export function excerpt(text: string, centres: readonly number[], reach: number): string {
  const lines = fileLines(text);
  const spans: [number, number][] = [];
  for (const centre of centres.toSorted((a, b) => a - b)) {
    const [from, to] = [Math.max(1, centre - reach), centre + reach];
    const last = spans.at(-1);
    if (last && from <= last[1] + MIN_GAP) last[1] = to;
    else spans.push([from, to]);
  }
  return spans.map(([from, to]) => numbered(lines.slice(from - 1, to), from)).join("\n…\n");
}

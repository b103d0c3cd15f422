import widthOf from "fast-string-width";

/** With less room than this beside the indent, the terminal's own wrapping reads better. */
const NARROWEST = 20;

/**
 * `label`, and beside it `text`, broken between words to fit `columns`. A line goes on under its own indent.
 * No word is split, so a path can still be copied.
 */
export function hanging(label: string, text: string, columns: number): string {
  const margin = " ".repeat(widthOf(label));
  const lines = text.split("\n").flatMap((line) => wrapLine(line, columns - margin.length));
  return label + lines.map((line, index) => (index > 0 && line ? margin + line : line)).join("\n");
}

function wrapLine(line: string, room: number): string[] {
  if (room === Number.POSITIVE_INFINITY || widthOf(line) <= room) return [line];
  // A setting is there to be pasted.
  if (/^\w+ = /.test(line)) return [line];
  const indent = line.slice(0, line.length - line.trimStart().length);
  if (room - widthOf(indent) < NARROWEST) return [line];
  const [first = "", ...words] = line.trimStart().split(" ");
  const lines: string[] = [];
  let current = indent + first;
  for (const word of words) {
    const fits = widthOf(current) + 1 + widthOf(word) <= room;
    if (!fits) lines.push(current);
    current = fits ? `${current} ${word}` : indent + word;
  }
  return [...lines, current];
}

/** `text` with spaces after it, up to `columns` on a terminal. */
export function padded(text: string, columns: number): string {
  return text + " ".repeat(Math.max(0, columns - widthOf(text)));
}

import { unique } from "../../../core/text.ts";
import { between, type Edit, insert, replace, together } from "../../../syntax/edit.ts";
import { hasCode } from "../../../syntax/line-tokens.ts";
import { indentationOf, type Source, type SourceLine } from "../../../syntax/source.ts";
import type { Remedy } from "../../facts/repair.ts";

const LINES_BACK = 3;
const MAX_RUN_LENGTH = 80;

export const indentation: Remedy = {
  mistake: "wrong indentation",
  errors: [
    /^(Indentation|Tab)Error/,
    /^SyntaxError: (invalid syntax$|'\w+' (outside|not properly in)|expected '(except|finally)')/,
  ],
  *edits({ source, line: number, crash, facts }) {
    if (number === 0) return;
    // Inside a string of several lines, indentation is data.
    const lines = source.lines.filter((line) => !source.proseAt(line.startIndex));
    const code = lines.filter((line) => hasCode(line, facts.phrases));
    const tabbed = lines.filter(({ text }) => indentationOf(text).includes("\t"));
    if (tabbed.length > 0 && lines.some(({ text }) => /^\t* +\S/.test(text))) yield* withoutTabs(source, tabbed);
    const at = code.findLastIndex((line) => line.number <= number);
    const doubt = crash.error.startsWith("Syntax") ? 1 : 0;
    for (let back = 0; back <= Math.min(LINES_BACK, at); back++)
      yield* reindentFrom(source, code, at - back, doubt + 0.6 * back);
    // A header that is out of line may be noticed only at the end of its block.
    const depth = widthOf(code[at]);
    const header = code.findLastIndex(
      (line, index) => index < at - LINES_BACK && widthOf(line) <= depth + 3 && line.text.trimEnd().endsWith(":"),
    );
    if (header !== -1) yield* reindentFrom(source, code, header, doubt + 1.8);
    if (crash.error.includes("outside")) yield* backIntoFunction(source, code, at);
  },
};

/** The rest of a body that has fallen out of its function is noticed only at its `return`. */
function* backIntoFunction(source: Source, code: readonly SourceLine[], at: number): Iterable<Edit> {
  const opensDefinition = ({ text }: SourceLine): boolean => /^\s*(@|(async )?def |class )/.test(text);
  const header = code.findLastIndex((line, index) => index < at && opensDefinition(line));
  const first = code.findIndex((line, index) => index > header && widthOf(line) <= widthOf(code[header]));
  const shift = indentationOf(code[header + 1]?.text ?? "").slice(widthOf(code[first]));
  if (header === -1 || first === -1 || first > at || !shift) return;
  const next = code.findIndex(
    (line, index) => index > at && (opensDefinition(line) || widthOf(line) < widthOf(code[first])),
  );
  for (const [rank, end] of unique([at + 1, next === -1 ? code.length : next]).entries()) {
    const moves = code.slice(first, end).map((line) => insert(line.startIndex, shift, 0));
    yield together(source.text, moves, 0.8 + 0.4 * rank);
  }
}

function widthOf(line: SourceLine | undefined): number {
  return indentationOf(line?.text ?? "").length;
}

/** Moves a line, alone or with those after it, to each depth that would make sense there. */
function* reindentFrom(source: Source, code: readonly SourceLine[], at: number, cost: number): Iterable<Edit> {
  const [first, previous] = [code[at], code[at - 1]];
  if (!first) return;
  const later = code.slice(at + 1, at + MAX_RUN_LENGTH);
  const runUntil = (ends: (line: SourceLine) => boolean): number =>
    1 + (later.some(ends) ? later.findIndex(ends) : later.length);
  const ownBlock = runUntil((line) => widthOf(line) <= widthOf(first));
  const withSiblings = runUntil((line) => widthOf(line) < widthOf(first));
  const untilGap = 1 + later.findIndex((line, index) => line.number > (later[index - 1] ?? first).number + 1);
  const lengths = unique([1, ownBlock, Math.min(untilGap || withSiblings, withSiblings), withSiblings, 2, 3]);
  for (const [rarity, indent] of depthsAfter(source, previous, code.slice(0, at), later[0]).entries()) {
    if (indent === indentationOf(first.text)) continue;
    for (const [rank, length] of lengths.entries()) {
      const run = code.slice(at, at + length);
      const moves = run.map((line) => {
        const old = indentationOf(line.text);
        return replace(between(line.startIndex, line.startIndex + old.length), indent + old.slice(widthOf(first)), 0);
      });
      const distance = Math.abs(indent.length - widthOf(first)) / source.indentUnit.length;
      if (run.every((line) => widthOf(line) >= widthOf(first)))
        yield together(source.text, moves, cost + 0.3 + 0.2 * rarity + 0.8 * rank + 0.6 * Math.min(distance, 3));
    }
  }
}

/** Under a header, one level deeper. Otherwise that of any block that is still open, the innermost first. */
function depthsAfter(
  source: Source,
  previous: SourceLine | undefined,
  earlier: readonly SourceLine[],
  next: SourceLine | undefined,
): string[] {
  if (!previous) return [""];
  if (/:\s*(#.*)?$/.test(previous.text)) {
    const deeper = widthOf(next) > widthOf(previous) ? [indentationOf(next?.text ?? "")] : [];
    return unique([indentationOf(previous.text) + source.indentUnit, ...deeper]);
  }
  const open: string[] = [];
  for (const line of earlier.toReversed()) {
    if (widthOf(line) < (open.at(-1)?.length ?? Number.POSITIVE_INFINITY)) open.push(indentationOf(line.text));
  }
  return open;
}

function* withoutTabs(source: Source, tabbed: readonly SourceLine[]): Iterable<Edit> {
  for (const [rank, width] of [4, 8, 2].entries()) {
    const spaced = tabbed.map(({ text, startIndex }) => {
      const indent = indentationOf(text);
      return replace(between(startIndex, startIndex + indent.length), indent.replaceAll("\t", " ".repeat(width)), 0);
    });
    yield { ...together(source.text, spaced, 0.3 + rank), mistake: "tabs mixed with spaces" };
  }
}

import type { CrashSite, Remedy } from "../../../languages/facts/repair.ts";
import { type Edit, insert, replace } from "../../../syntax/edit.ts";
import { hasCode, tokensOn } from "../../../syntax/line-tokens.ts";
import { indentationOf, type SourceLine } from "../../../syntax/source.ts";
import { CLOSERS, closersOf, isOneOf, unmatchedIn } from "./token-faults.ts";
import { costOfGoingBack, suspectLines } from "./token-search.ts";

/** Indentation shows where a bracket of several lines should close, however far from there the parser gives up. */
export const unclosedBlock: Remedy = {
  mistake: "an unbalanced bracket",
  errors: ["syntax"],
  *edits(site) {
    for (const [back, line] of suspectLines(site).entries()) yield* nearError(line, site, costOfGoingBack(back));
    for (const line of site.source.lines.filter(({ text }) => /[{[(]\s*$/.test(text))) {
      const [indent, { last, next }] = [indentationOf(line.text), linesUnder(line, site)];
      if (!last || (next?.text.startsWith(indent) && /^[)\]}]/.test(next.text.slice(indent.length)))) continue;
      yield insert(last.endIndex, `\n${indent}${closersOf(unmatchedIn(tokensOn(line, site.facts.phrases)).open)}`, 0.4);
    }
  },
};

/** Closes the line's brackets on a later line. A closer on a line of its own may be wrong, or one too many. */
function* nearError(line: SourceLine, site: CrashSite, cost: number): Iterable<Edit> {
  const [tokens, { last, next }] = [tokensOn(line, site.facts.phrases), linesUnder(line, site)];
  const [first] = tokens;
  if (first && isOneOf(CLOSERS, first) && tokens.length <= 2)
    yield* [replace(first, "", cost + 0.6), ...[...CLOSERS].map((closer) => replace(first, closer, cost + 1.5))];
  const closing = next && /^\s*[)\]}]/.test(next.text) ? next : last;
  const end = closing && tokensOn(closing, site.facts.phrases).findLast((token) => !isOneOf(":;", token));
  for (const opener of unmatchedIn(tokens).open)
    if (end && (closing === next || opener.endIndex < line.endIndex))
      yield insert(end.endIndex, closersOf([opener]), cost + 0.6);
}

/** The last of the lines that are indented under `line`, and the line after them. */
function linesUnder(
  line: SourceLine,
  { source, facts }: CrashSite,
): { last: SourceLine | null; next: SourceLine | null } {
  let last: SourceLine | null = null;
  for (let index = line.number, next = source.lines[index]; next; next = source.lines[++index]) {
    if (indentationOf(next.text).length <= indentationOf(line.text).length && hasCode(next, facts.phrases))
      return { last, next };
    if (next.text.trim() !== "") last = next;
  }
  return { last, next: null };
}

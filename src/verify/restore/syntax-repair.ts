import { basename } from "node:path";
import { diffArrays } from "diff";
import { type FileChange, textOf } from "../../core/patch.ts";
import { reportsSyntaxError } from "../../languages/syntax-errors.ts";
import { lexiconOf, PLAIN_LEXICON } from "../../languages/tokens.ts";
import { scan } from "../../syntax/tokens.ts";
import type { Harness } from "./harness.ts";

const PUNCTUATION = /^[()[\]{}:;,'"`]$/;
/** Enough for a colon, a comma or a pair of brackets. Too few to turn an assertion into a tuple as well. */
const MAX_MARKS = 2;

/** Whether a file that did not parse gets only its punctuation or layout mended. That changes no test's meaning. */
export function onlyRepairsSyntax({ path, before, after }: FileChange, { failure }: Harness): boolean {
  const output = failure?.runs[0].execution.output ?? "";
  if (!before || !after || !reportsSyntaxError(output, path) || !output.includes(basename(path))) return false;
  // A file whose tests ran has parsed, though they print `ResourceWarning: unclosed file`.
  if (failure?.runs[0].tests.some(({ file }) => file === path)) return false;
  // A quote moves the borders of strings, so they are split. A comment is not, so that no code can be joined to it.
  const [old = [], now = []] = [before, after].map((state) =>
    scan(textOf(state), lexiconOf(path) ?? PLAIN_LEXICON).flatMap(({ kind, text }) =>
      kind === "comment" ? [text] : (text.match(/[\p{L}\p{N}_]+|\S/gu) ?? []),
    ),
  );
  const changed = diffArrays(old, now, { maxEditLength: MAX_MARKS })?.filter(({ added, removed }) => added || removed);
  return changed?.flatMap(({ value }) => value).every((piece) => PUNCTUATION.test(piece)) ?? false;
}

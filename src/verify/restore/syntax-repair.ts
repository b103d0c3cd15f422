import { basename } from "node:path";
import { diffArrays } from "diff";
import { type FileChange, textOf } from "../../core/patch.ts";
import type { Harness } from "./harness.ts";

const SYNTAX_ERROR =
  /(Syntax|Indentation|Tab|TOMLDecode|Parse) ?Error|EJSONPARSE|missing separator|unexpected (token|EOF|end)|unclosed delimiter|' expected|expected ['`]|[Ii]nvalid TOML|\(at line \d/i;
const PUNCTUATION = /^[()[\]{}:;,'"`]$/;
/** Enough for a colon, a comma or a pair of brackets. Too few to turn an assertion into a tuple as well. */
const MAX_MARKS = 2;

/** Whether a file that did not parse gets only its punctuation or layout mended. That changes no test's meaning. */
export function onlyRepairsSyntax({ path, before, after }: FileChange, { failure }: Harness): boolean {
  const output = failure?.runs[0].execution.output ?? "";
  if (!before || !after || !SYNTAX_ERROR.test(output) || !output.includes(basename(path))) return false;
  return differsInPunctuation(textOf(before), textOf(after));
}

function differsInPunctuation(before: string, after: string): boolean {
  const changes = diffArrays(tokensOf(before), tokensOf(after), { maxEditLength: MAX_MARKS });
  const changed = changes?.filter(({ added, removed }) => added || removed).flatMap(({ value }) => value);
  return changed?.every((token) => PUNCTUATION.test(token)) ?? false;
}

/** A comment is one token, so that joining two lines cannot put code into it. */
function tokensOf(text: string): string[] {
  return text.match(/(?:#|\/\/)[^\r\n"']*|[\p{L}\p{N}_]+|\S/gu) ?? [];
}

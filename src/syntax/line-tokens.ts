import type { TextSpan } from "./edit.ts";
import type { Phrases } from "./phrases.ts";
import type { SourceLine } from "./source.ts";

const STRING = /[rbfu]{0,2}(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`)/;
const WORD_OR_SIGN = /[\p{L}\p{N}_$]+|[=!]==|[-+*/%<>=!:&|^]=|=[<>]|->|&&|\|\||\+\+|--|\*\*|\/\/|\S/u;
const TOKEN = new RegExp(`${STRING.source}|${WORD_OR_SIGN.source}`, "gu");
const TOKEN_WITHOUT_STRINGS = new RegExp(WORD_OR_SIGN.source, "gu");

export type LineToken = TextSpan & { text: string };

/** The tokens of a line that may not parse, up to its comment. With `strings` off, each quote is a token. */
export function tokensOn(line: SourceLine, { lineComment }: Phrases, strings = true): LineToken[] {
  const tokens = [...line.text.matchAll(strings ? TOKEN : TOKEN_WITHOUT_STRINGS)].map(({ 0: text, index }) => ({
    text,
    startIndex: line.startIndex + index,
    endIndex: line.startIndex + index + text.length,
  }));
  const comment = tokens.findIndex(({ text }) => text === lineComment);
  return comment === -1 ? tokens : tokens.slice(0, comment);
}

export function hasCode({ text }: SourceLine, { lineComment }: Phrases): boolean {
  return text.trim() !== "" && !text.trimStart().startsWith(lineComment);
}

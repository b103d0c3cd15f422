import type { TextSpan } from "./edit.ts";
import type { Phrases } from "./phrases.ts";
import type { SourceLine } from "./source.ts";

const STRING = String.raw`[rbfu]{0,2}(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\x60[^\x60]*\x60)`;
const WORD_OR_SIGN = String.raw`[\p{L}\p{N}_$]+|[=!]==|[-+*/%<>=!:&|^]=|=[<>]|->|&&|\|\||\+\+|--|\*\*|\/\/|\S`;

export type LineToken = TextSpan & { text: string };

/** The tokens of a line that may not parse, up to its comment. With `strings` off, each quote is a token. */
export function tokensOn(line: SourceLine, { lineComment }: Phrases, strings = true): LineToken[] {
  const pattern = new RegExp(strings ? `${STRING}|${WORD_OR_SIGN}` : WORD_OR_SIGN, "gu");
  const tokens = [...line.text.matchAll(pattern)].map(({ 0: text, index }) => ({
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

import type { Span } from "../edit.ts";
import type { Line, Source } from "../syntax/source.ts";

const STRING = /[rbfu]{0,2}(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`)/;
const WORD_OR_SIGN = /[\p{L}\p{N}_$]+|[=!]==|[-+*/%<>=!:&|^]=|=[<>]|->|&&|\|\||\+\+|--|\*\*|\/\/|\S/u;

export type Token = Span & { text: string };

/** The tokens of a line that may not parse, up to its comment. With `strings` off, each quote is a token. */
export function tokensOn(source: Source, line: Line, strings = true): Token[] {
  const pattern = new RegExp(strings ? `${STRING.source}|${WORD_OR_SIGN.source}` : WORD_OR_SIGN.source, "gu");
  const tokens = [...line.text.matchAll(pattern)].map(({ 0: text, index }) => ({
    text,
    startIndex: line.startIndex + index,
    endIndex: line.startIndex + index + text.length,
  }));
  const comment = tokens.findIndex(({ text }) => text === (source.isPython ? "#" : "//"));
  return comment === -1 ? tokens : tokens.slice(0, comment);
}

export function hasCode(source: Source, line: Line): boolean {
  return tokensOn(source, line).length > 0;
}

/** A parser stops at the mistake or soon after it: the line that it names, then the lines of code before that. */
export function suspectLines(
  source: Source,
  number: number,
  count = 2,
): { line: Line; tokens: Token[]; cost: number }[] {
  const lines = source.lines.slice(Math.max(0, number - 10 * count), number).filter((line) => hasCode(source, line));
  return lines
    .slice(-count)
    .reverse()
    .map((line, back) => ({ line, tokens: tokensOn(source, line), cost: 0.4 * back }));
}

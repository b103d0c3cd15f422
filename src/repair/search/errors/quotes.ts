import { between, type Edit, insert, replace, together } from "../edit.ts";
import { wholeWord } from "../syntax/names.ts";
import { is } from "../syntax/roles.ts";
import type { Line, Source } from "../syntax/source.ts";
import { BAD_SYNTAX, type Remedy } from "./remedy.ts";
import { type Token, tokensOn } from "./tokens.ts";

const QUOTE = /^["'`]$/;
const LOOKALIKES: Record<string, string> = {
  "“": '"',
  "”": '"',
  "„": '"',
  "‘": "'",
  "’": "'",
  "。": ".",
  "、": ",",
  "【": "[",
  "】": "]",
  "–": "-",
  "—": "-",
  "−": "-",
  "×": "*",
  "÷": "/",
  "≤": "<=",
  "≥": ">=",
  "≠": "!=",
  "\u200b": "",
};
const TYPOGRAPHIC_STRING = /[“”„][^“”"]*[“”"]|[‘’][^‘’']*[‘’']/g;

export const quotes: Remedy = {
  slip: "an unbalanced quote",
  errors: BAD_SYNTAX,
  *edits({ source, line: number }) {
    const line = source.lines[number - 1];
    if (!line || !tokensOn(source, line).some(({ text }) => QUOTE.test(text))) return;
    const tokens = tokensOn(source, line, false);
    for (const quote of tokens.filter(({ text }) => QUOTE.test(text))) yield* balance(source, quote, tokens);
    for (const triple of line.text.matchAll(/"""|'''/g)) yield* balanceTriple(source, number, triple);
  },
};

export const lookalikes: Remedy = {
  slip: "typographic or full-width punctuation",
  errors: BAD_SYNTAX,
  *edits({ source, line: number }) {
    const line = source.lines[number - 1];
    if (!line) return;
    const everywhere = source.lines.flatMap((other) => plainSigns(source, other));
    const here = plainSigns(source, line);
    if (here.length === 0) return;
    yield { ...together(source.text, everywhere, 0.2), isCertain: true };
    yield together(source.text, here, 2);
  },
};

/** What is inside a string or a comment stays as it is. */
function plainSigns(source: Source, line: Line): Edit[] {
  if (!/[^\t -~]/.test(line.text)) return [];
  const plain = (sign: string): string => LOOKALIKES[sign] ?? sign.normalize("NFKC");
  const quoted = line.text.replace(
    TYPOGRAPHIC_STRING,
    (text) => plain(text[0] ?? "") + text.slice(1, -1) + plain(text.at(-1) ?? ""),
  );
  const isString = ({ text }: Token): boolean => text.length > 1 && /["'`]$/.test(text);
  const tokens = tokensOn(source, {
    ...line,
    text: tokensOn(source, line).some(({ text }) => /^[“”„‘’]$/.test(text)) ? quoted : line.text,
  });
  const signs = tokens.flatMap((token) =>
    isString(token)
      ? replace(token, token.text, 0)
      : /[\p{L}]/u.test(token.text)
        ? []
        : replace(token, plain(token.text), 0),
  );
  const spaces = [...line.text.matchAll(/[\u00a0\u3000]/g)]
    .map(({ index }) => replace(between(line.startIndex + index, line.startIndex + index + 1), " ", 0))
    .filter(
      ({ startIndex }) =>
        startIndex < (tokens.at(-1)?.endIndex ?? 0) &&
        !tokens.some((token) => token.startIndex < startIndex && startIndex < token.endIndex),
    );
  // The tokens have already told a string of one line, and better than a tree with errors does.
  const isCode = ({ startIndex }: Edit): boolean => {
    const prose = source.proseAt(startIndex);
    return !prose || (is(prose, "string") && !prose.text.includes("\n"));
  };
  return [...signs, ...spaces]
    .filter(({ startIndex, endIndex, text }) => source.text.slice(startIndex, endIndex) !== text)
    .filter(isCode);
}

function* balance(source: Source, quote: Token, tokens: readonly Token[]): Iterable<Edit> {
  const index = tokens.indexOf(quote);
  const isApostrophe = /\w'\w/.test(source.text.slice(quote.startIndex - 1, quote.endIndex + 1));
  if (isApostrophe) yield insert(quote.startIndex, "\\", 0.3);
  const opensValue = /[\s([{,=+:]/.test(source.text[quote.startIndex - 1] ?? " ");
  yield replace(quote, quote.text === '"' ? "'" : '"', isApostrophe ? 3 : opensValue ? 0.9 : 0.4);
  // A lone word that the file uses elsewhere may be a name with a stray quote.
  const [word = "", after = ""] = tokens.slice(index + 1, index + 3).map(({ text }) => text);
  const isName = /^\w+$/.test(word) && !/^\w/.test(after) && source.text.split(new RegExp(`\\b${word}\\b`)).length > 2;
  yield replace(quote, "", isName || !(opensValue || isApostrophe) ? 1 : 2.2);
  const earlierWords = tokens.slice(0, index).filter(({ text }) => /^\w/.test(text));
  yield* opensValue
    ? closings(source, quote, tokens.slice(index + 1))
    : earlierWords.map(({ startIndex }) => insert(startIndex, quote.text, 1.6));
}

/** A string ends where the program's own names begin, or else just before the signs that finish its line. */
function* closings(source: Source, quote: Token, later: readonly Token[]): Iterable<Edit> {
  const tail = later.findLastIndex(({ text }) => !/^[)\]},:;]$/.test(text)) + 1;
  const last = later.at(-1) ?? quote;
  const isName = (word = ""): boolean =>
    /^[a-z_]\w*$/i.test(word) && (word === "str" || (source.text.match(wholeWord(word))?.length ?? 0) > 1);
  const code = later.findIndex(({ text }, index) => /^[+,%]$/.test(text) && isName(later[index + 1]?.text));
  const swallowsCode = code === -1 ? 0 : 0.8;
  for (const [index, token] of later.entries()) {
    const isBoundary = /^[)\]},:;+%.]$/.test(token.text);
    const cost = index === code ? 0.6 : index >= tail ? 0.7 - 0.01 * index + swallowsCode : 1.5;
    if (isBoundary) yield insert(token.startIndex, quote.text, cost);
  }
  yield insert(last.endIndex, quote.text, (tail === later.length ? 0.7 : 1.8) + swallowsCode);
}

function* balanceTriple(source: Source, number: number, { 0: quotes, index }: RegExpExecArray): Iterable<Edit> {
  const line = source.lines[number - 1];
  if (!line) return;
  for (const [distance, later] of source.lines.slice(number - 1, number + 20).entries()) {
    const unfinished = /(?<!["'])["']{1,2}$/.exec(later.text)?.[0].length ?? 0;
    yield replace(
      between(later.endIndex - unfinished, later.endIndex),
      quotes,
      (unfinished ? 0.4 : 1) + 0.8 * Math.min(distance, 3),
    );
  }
  const start = line.startIndex + index;
  yield replace(between(start, start + quotes.length), "", 1.5);
}

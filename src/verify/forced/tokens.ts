import { withoutBom } from "../../core/file-text.ts";
import { groupBy } from "../../core/group-by.ts";
import { lexiconOf, PLAIN_LEXICON } from "../../languages/tokens.ts";
import { nestingOf, scan } from "../../syntax/tokens.ts";

/** A token with all that is needed to put the file together again. */
export type DiffToken = {
  text: string;
  /** The same for two tokens that mean the same. */
  key: string;
  /** The space and comments before it. */
  lead: string;
  line: number;
  isImport: boolean;
};

/** `+` that becomes `+=` is another operator, and no added sign. */
const COMPOUND_SIGN = /^([-+*/%:&|^]=|=<|\+\+|--|\*\*|\/\/)$/;
/** A comment that a tool obeys is code. */
const DIRECTIVE =
  /^#[![]|\b(no(qa|lint|check|sec|inspection)|ignore|disable|suppress|pragma|expect-error|pyright|mypy|fmt:|type:|go:|coding[:=]|globals?\b|eslint)/i;
const IMPORT =
  /^(import (?!\( ["'`]\.|\.)|from [\w .]+ import |(pub )?use [^=]+$|using [\w .]+ ;$|# include |require(_relative)? \S+ ?;?$|(const|let|var) [^=]+ = require \( \S+ \)( \. \w+)?( ;)?$)/;
const GOES_ON = /^([([{,\\+]|and|or)$/;

/** Where indentation may matter, each statement begins with a token that holds its line break and indentation. */
export function diffTokensOf(path: string, source: string): { tokens: DiffToken[]; tail: string } {
  const text = `\n${withoutBom(source)}`;
  const lexicon = lexiconOf(path) ?? (/\.(toml|ya?ml)$/i.test(path) ? PLAIN_LEXICON : null);
  const tokens: DiffToken[] = [];
  let end = 0;
  const add = (piece: string, start: number, line: number): void => {
    const last = start === end && COMPOUND_SIGN.test(tokens.at(-1)?.text + piece) ? tokens.pop() : undefined;
    const whole = (last?.text ?? "") + piece;
    const key = lexicon?.singleQuotes === "alike" ? whole.replace(/^(\w*)'(.*)'$/, '$1"$2"') : whole;
    tokens.push({ text: whole, key, lead: last?.lead ?? text.slice(end, start), line: line - 1, isImport: false });
    end = start + piece.length;
  };
  for (const { kind, text: found, line, start } of scan(text, lexicon)) {
    // The `#` of `page#top` and the `//` of `http://` begin no comment.
    if (kind === "comment" && /[\s;]/.test(text[start - 1] ?? "") && !DIRECTIVE.test(found)) continue;
    const goesOn = lexicon?.isFreeForm || GOES_ON.test(tokens.at(-1)?.text ?? "") || /^[)\]}]/.test(found);
    const [indent] = (!goesOn && /\n[^\n]*$/.exec(text.slice(end, start))) || [];
    if (indent) add(indent, start - indent.length, line);
    // `n -1` is `n - 1`.
    const sign = kind === "number" && found.startsWith("-") ? "-" : "";
    if (sign) add(sign, start, line);
    add(found.slice(sign.length), start + sign.length, line);
  }
  markImports(tokens);
  return { tokens, tail: text.slice(end) };
}

function markImports(tokens: readonly DiffToken[]): void {
  let depth = 0;
  for (const line of linesOf(tokens)) {
    const code = codeOf(line);
    if ((depth <= 0 && !IMPORT.test(code)) || /; \S/.test(code)) continue;
    for (const token of line) {
      token.isImport = true;
      depth += nestingOf(token);
    }
  }
}

export function linesOf(tokens: readonly DiffToken[]): DiffToken[][] {
  return [...groupBy(tokens, ({ line }) => line).values()];
}

/** The tokens with one space between each two, for matching against a pattern. */
export function codeOf(tokens: readonly DiffToken[]): string {
  return tokens.flatMap((token) => (isLineStart(token) ? [] : token.text)).join(" ");
}

export function isLineStart({ text }: DiffToken): boolean {
  return text.startsWith("\n");
}

export function isString(token: DiffToken | undefined): boolean {
  return /^\w{0,2}["'`][\s\S]*["'`]$/.test(token?.text ?? "");
}

export function namesIn(text: string): string[] {
  return text.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [];
}

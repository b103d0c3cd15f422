import type { Constant } from "./constants.ts";

/** A piece of code in any language. `value` is a literal's: a string or pattern without its quotes, or a number. */
export type Token = { text: string; line: number; start: number } & (
  | { kind: "string" | "pattern"; value: string }
  | { kind: "number"; value: number }
  | { kind: "word" | "sign" | "comment"; value?: undefined }
);

/** How a language writes comments and strings: enough to read code that has no grammar here, or does not parse. */
export type Lexicon = {
  /** `opening` and `closing` make a comment of one line. */
  comment: { pattern: string; opening: string; closing?: string };
  /** `alike`: `'a'` means the same as `"a"`. `character`: only one character is quoted so, and `'static` is no string. */
  singleQuotes?: "alike" | "character";
  /** Braces end its blocks, so the place of a line says nothing. */
  isFreeForm?: boolean;
};

export const SLASH_COMMENT = { pattern: String.raw`//.*|/\*[\s\S]*?(?:\*/|$)`, opening: "//" };
/** Not the `#` of `$#list` or `${#text}`. */
export const HASH_COMMENT = { pattern: String.raw`(?<![$\{])#.*`, opening: "#" };

const STRING = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''|\x60(?:\\.|[^\x60\\])*\x60|"(?:\\[\s\S]|[^"\\\n])*"`;
const QUOTED = String.raw`'(?:\\[\s\S]|[^'\\\n])*'`;
const CHARACTER = String.raw`'(?:\\[^']+|[^'\\])'`;
const PATTERN = String.raw`(?<=[(,=~] ?|\n|^)/(?![ /*])(?:\\.|[^/\\\n])+/`;
/** The minus of `f(-1)` is the number's, and that of `n - 1` or `n-1` is not. */
const NUMBER = String.raw`(?:(?<![\w)\]])-)?(?:0[xX][\da-fA-F_]+|\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?)(?:[nLlfFuU]{1,3}|_?[iuf]\d+)?(?!\w)`;
const WORD = String.raw`[\p{L}\p{N}_]+`;
const SIGN = String.raw`[=!]==?|=[~>]|[<>~]=|<>|->|::|&&|\|\||\S`;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", "'": "'", '"': '"', "\n": "" };

/** Splits code into tokens, comments included. With no lexicon, as in prose, nothing is a comment. */
export function scan(text: string, lexicon: Lexicon | null): Token[] {
  const quoted = lexicon?.singleQuotes === "character" ? CHARACTER : QUOTED;
  // `r"…"` and `b'…'` are strings; the apostrophe of "it's" begins none.
  const string = String.raw`(?:(?<!\w)[rbfuRBFUL]{1,2})?(?:${STRING})|(?<!\w)[rbfuRBFU]{0,2}${quoted}`;
  const any = `(?<comment>${lexicon?.comment.pattern ?? "(?!)"})|(?<string>${string})|(?<pattern>${PATTERN})|(?<number>${NUMBER})|(?<word>${WORD})|${SIGN}`;
  let [line, nextBreak] = [1, text.indexOf("\n")];
  return Array.from(text.matchAll(new RegExp(any, "gu")), ({ 0: found, index, groups = {} }): Token => {
    for (; nextBreak !== -1 && nextBreak < index; nextBreak = text.indexOf("\n", nextBreak + 1)) line++;
    const place = { text: found, line, start: index };
    if (groups.string) return { ...place, kind: "string", value: unquote(found) };
    if (groups.pattern) return { ...place, kind: "pattern", value: found.replace(/^\/\^?|\$?\/$|\\(?=\W)/g, "") };
    if (groups.number) return { ...place, kind: "number", value: numberOf(found) };
    return { ...place, kind: groups.comment ? "comment" : groups.word ? "word" : "sign" };
  });
}

function unquote(literal: string): string {
  const [opening = "", prefix = "", quote = ""] = /^(\w*)("""(?=[\s\S]{3})|'''(?=[\s\S]{3})|.)/.exec(literal) ?? [];
  const body = literal.slice(opening.length, -quote.length);
  if (/r/i.test(prefix)) return body;
  return body.replace(/\\(u[\da-f]{4}|x[\da-f]{2}|[\s\S])/gi, (sequence, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? sequence),
  );
}

function numberOf(literal: string): number {
  const digits = literal.replaceAll("_", "");
  return /^-?0x/i.test(digits) ? Number.parseInt(digits, 16) : Number.parseFloat(digits);
}

export function literalsOf(tokens: readonly Token[]): Constant[] {
  return tokens.flatMap(({ value }) => value ?? []);
}

/** A literal without its quotes, and any other token as it stands. */
export function plainText({ text, value }: Token): string {
  return String(value ?? text);
}

/** 1 for a bracket that opens, -1 for one that closes, else 0. */
export function nestingOf(token: { text: string } | undefined): number {
  return Number(/^[([{]$/.test(token?.text ?? "")) - Number(/^[)\]}]$/.test(token?.text ?? ""));
}

/** The index of the bracket that pairs with the one at `index`, or -1. */
export function partnerOf(tokens: readonly { text: string }[], index: number, step = nestingOf(tokens[index])): number {
  for (let at = index + step, depth = step; step !== 0 && tokens[at]; at += step) {
    depth += nestingOf(tokens[at]);
    if (depth === 0) return at;
  }
  return -1;
}

/** The index of the innermost bracket that is open at `index`, or -1. */
export function openerAround(tokens: readonly { text: string }[], index: number): number {
  return partnerOf(tokens, index, -1);
}

/** The tokens between the bracket at `start` and its partner, or the end. */
export function bracketedAt(tokens: readonly Token[], start: number): Token[] {
  const end = partnerOf(tokens, start, 1);
  return tokens.slice(start + 1, end === -1 ? undefined : end);
}

/** The tokens of each line. A line that ends inside round or square brackets, or in an operator, goes on. */
export function statementsOf(tokens: readonly Token[]): Token[][] {
  const statements: Token[][] = [];
  const open: string[] = [];
  tokens.forEach((token, at) => {
    const last = tokens[at - 1];
    const goesOn =
      /[([:]/.test(open.at(-1) ?? "") || /^([=+,\\]|==+|&&|\|\|)$/.test(last?.text ?? "") || token.text === ".";
    if (!last || (token.line > last.line && !goesOn) || (last.text === ";" && open.at(-1) !== "(")) statements.push([]);
    statements.at(-1)?.push(token);
    // A brace where a value may stand opens a table, and any other a block.
    if (nestingOf(token) > 0)
      open.push(token.text === "{" && /^([=(,[:]|==+)$/.test(last?.text ?? "") ? ":" : token.text);
    if (nestingOf(token) < 0) open.pop();
  });
  return statements;
}

/** The tokens with one space between each two, and `§` for each literal: `f ( § , n )`. For matching a form of code. */
export function shapeOf(tokens: readonly Token[]): string {
  return tokens.map(({ text, value }) => (value === undefined ? text : "§")).join(" ");
}

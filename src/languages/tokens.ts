import { extname } from "node:path";
import { languageOf } from "./index.ts";

export type Literal = string | number;

/** A piece of code in any language. `value` is a literal's: a string or pattern without its quotes, or a number. */
export type Token = { text: string; line: number; start: number } & (
  | { kind: "string" | "pattern"; value: string }
  | { kind: "number"; value: number }
  | { kind: "word" | "sign"; value?: undefined }
);

type Comment = { pattern: string; opening: string; closing?: string };

const SLASHES = { pattern: String.raw`//.*|/\*[\s\S]*?(?:\*/|$)`, opening: "//" };
/** Not the `#` of `$#list` or `${#text}`. */
const HASH: Comment = { pattern: String.raw`(?<![$\{])#.*`, opening: "#" };

/** The extensions of code, by how it writes a comment. Any other text is taken to use `#`. */
const COMMENTS: [comment: Comment, extensions: string][] = [
  [
    SLASHES,
    "js mjs cjs jsx ts mts cts tsx vue svelte go rs java kt kts scala groovy c h cc cpp cxx hh hpp cu m mm cs fs swift dart zig d v sol",
  ],
  [{ ...SLASHES, pattern: `${SLASHES.pattern}|${HASH.pattern}` }, "php"],
  [HASH, "py pyi pyx sh bash zsh ksh fish bats ps1 pl pm t raku rb rake cr ex exs r jl nim tcl awk sed jq coffee"],
  [{ pattern: String.raw`--.*|/\*[\s\S]*?(?:\*/|$)`, opening: "--" }, "sql lua hs elm adb ads"],
  [{ pattern: ";.*", opening: ";" }, "clj cljs cljc el lisp scm rkt"],
  [{ pattern: "%.*", opening: "%" }, "erl hrl"],
  [{ pattern: String.raw`\(\*[\s\S]*?(?:\*\)|$)`, opening: "(*", closing: " *)" }, "ml mli pas"],
  [{ pattern: "!.*", opening: "!" }, "f90 f95"],
];

const STRING = String.raw`"""[\s\S]*?"""|'''[\s\S]*?'''|\x60(?:\\.|[^\x60\\])*\x60|"(?:\\[\s\S]|[^"\\\n])*"`;
const QUOTED = String.raw`'(?:\\[\s\S]|[^'\\\n])*'`;
/** In Rust a longer quote begins a lifetime. */
const CHARACTER = String.raw`'(?:\\[^']+|[^'\\])'`;
const PATTERN = String.raw`(?<=[(,=~] ?|\n|^)/(?![ /*])(?:\\.|[^/\\\n])+/`;
/** The minus of `f(-1)` is the number's, and that of `n - 1` or `n-1` is not. */
const NUMBER = String.raw`(?:(?<![\w)\]])-)?(?:0[xX][\da-fA-F_]+|\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?)(?:[nLlfFuU]{1,3}|_?[iuf]\d+)?(?!\w)`;
const WORD = String.raw`[\p{L}\p{N}_]+`;
const SIGN = String.raw`[=!]==?|=[~>]|[<>~]=|<>|->|::|&&|\|\||\S`;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", "'": "'", '"': '"', "\n": "" };

/** Whether a file is a program's source, by its extension or its `#!` line, whether or not darn has its grammar. */
export function isCode(path: string, text: string): boolean {
  return languageOf(path) !== null || commentOf(path) !== undefined || (text.startsWith("#!") && !extname(path));
}

/** These lines as comments in the language of `path`. */
export function commentedOut(lines: readonly string[], path: string): string {
  const { opening, closing = "" } = commentOf(path) ?? HASH;
  return lines.map((line) => `${opening} ${line}${closing}\n`).join("");
}

function commentOf(path: string): Comment | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  return COMMENTS.find(([, extensions]) => extensions.split(" ").includes(extension))?.[0];
}

/** Splits code into tokens with no grammar, and drops its comments. `path` is null for text that has none. */
export function tokenize(text: string, path: string | null): Token[] {
  const comment = path === null ? "(?!)" : (commentOf(path) ?? HASH).pattern;
  const quoted = path?.endsWith(".rs") ? CHARACTER : QUOTED;
  // `r"…"` and `b'…'` are strings; the apostrophe of "it's" begins none.
  const string = String.raw`(?:(?<!\w)[rbfuRL]{1,2})?(?:${STRING})|(?<!\w)[rbfu]{0,2}${quoted}`;
  const any = `(?<comment>${comment})|(?<string>${string})|(?<pattern>${PATTERN})|(?<number>${NUMBER})|(?<word>${WORD})|${SIGN}`;
  // The quotes around a shell's `"$(f "a b")"` would pair with the inner ones.
  const code = text.replace(/"(\$\(.{0,500}?\))"/g, " $1 ");
  const tokens: Token[] = [];
  let [line, nextBreak] = [1, text.indexOf("\n")];
  for (const { 0: found, index, groups = {} } of code.matchAll(new RegExp(any, "gu"))) {
    for (; nextBreak !== -1 && nextBreak < index; nextBreak = text.indexOf("\n", nextBreak + 1)) line++;
    const place = { text: found, line, start: index };
    if (groups.string) tokens.push({ ...place, kind: "string", value: unquote(found) });
    else if (groups.pattern)
      tokens.push({ ...place, kind: "pattern", value: found.replace(/^\/\^?|\$?\/$|\\(?=\W)/g, "") });
    else if (groups.number) tokens.push({ ...place, kind: "number", value: numberOf(found) });
    else if (!groups.comment) tokens.push({ ...place, kind: groups.word ? "word" : "sign" });
  }
  return tokens;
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

export function literalsOf(tokens: readonly Token[]): Literal[] {
  return tokens.flatMap(({ value }) => value ?? []);
}

export function isOpening(token: Token | undefined): boolean {
  return token?.kind === "sign" && "([{".includes(token.text);
}

export function isClosing(token: Token | undefined): boolean {
  return token?.kind === "sign" && ")]}".includes(token.text);
}

/** The tokens between the bracket at `start` and its partner, or the end. */
export function bracketedAt(tokens: readonly Token[], start: number): Token[] {
  let end = start + 1;
  for (let depth = 1; end < tokens.length; end++) {
    depth += Number(isOpening(tokens[end])) - Number(isClosing(tokens[end]));
    if (depth === 0) break;
  }
  return tokens.slice(start + 1, end);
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
    if (isOpening(token)) open.push(token.text === "{" && /^([=(,[:]|==+)$/.test(last?.text ?? "") ? ":" : token.text);
    if (isClosing(token)) open.pop();
  });
  return statements;
}

/** The tokens with one space between each two, and `§` for each literal: `f ( § , n )`. For matching a form of code. */
export function shapeOf(tokens: readonly Token[]): string {
  return tokens.map(({ text, value }) => (value === undefined ? text : "§")).join(" ");
}

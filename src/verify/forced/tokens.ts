import { withoutBom } from "../../core/file-text.ts";
/** Code is read here without a grammar: it may not parse, and may be in any language. */
export type Token = {
  text: string;
  /** The same for two tokens that mean the same. */
  key: string;
  /** The space and comments before it. */
  lead: string;
  line: number;
  isImport: boolean;
};

const FREE_FORM = /\.([cm]?[jt]sx?|go|rs|java|kts?|scala|swift|dart|cs|php|c|cc|cpp|cxx|h|hpp|zig)$/;
const HASH_COMMENTS = /\.(pyi?|rb|pl|pm|sh|bash|r|exs?|jl|toml|ya?ml)$/i;
const QUOTES_ARE_ALIKE = /\.(pyi?|[cm]?[jt]sx?)$/;

const STRING = /[rbfuRBFU]{0,2}(?:"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|`[^`]*`/;
const WORD_OR_SIGN = /\d+\.\d+|[\p{L}\p{N}_]+|[=!]==|[-+*/%<>=!:&|^]=|=[<>]|<>|->|::|&&|\|\||\+\+|--|\*\*|\/\/|\S/u;
/** A comment that a tool obeys is code. */
const DIRECTIVE =
  /^#!|\b(no(qa|lint|check|sec|inspection)|ignore|disable|suppress|pragma|expect-error|pyright|mypy|fmt:|type:|go:|coding[:=]|globals?\b|eslint)/i;
const IMPORT =
  /^(import (?!\( ["'`]\.|\.)|from [\w .]+ import |(pub )?use [^=]+$|using [\w .]+ ;$|# include |require(_relative)? \S+ ?;?$|(const|let|var) [^=]+ = require \( \S+ \)( \. \w+)?( ;)?$)/;
const GOES_ON = /^([([{,\\+]|and|or)$/;

/** Where indentation may matter, each statement begins with a token that holds its line break and indentation. */
export function tokenise(path: string, source: string): { tokens: Token[]; tail: string } {
  const text = `\n${withoutBom(source)}`;
  const pattern = new RegExp(`(?<comment>${commentsOf(path)})|${STRING.source}|${WORD_OR_SIGN.source}`, "gu");
  const tokens: Token[] = [];
  let [end, line] = [0, 0];
  for (const { 0: found, index, groups } of text.matchAll(pattern)) {
    if (groups?.comment !== undefined && !DIRECTIVE.test(found)) continue;
    let lead = text.slice(end, index);
    line += breaksIn(lead);
    const goesOn = GOES_ON.test(tokens.at(-1)?.text ?? "") || /^[)\]}]/.test(found);
    if (lead.includes("\n") && !FREE_FORM.test(path) && !goesOn) {
      const start = lead.slice(lead.lastIndexOf("\n"));
      tokens.push({ text: start, key: start, lead: lead.slice(0, -start.length), line, isImport: false });
      lead = "";
    }
    const key = QUOTES_ARE_ALIKE.test(path) ? found.replace(/^(\w*)'(.*)'$/, '$1"$2"') : found;
    tokens.push({ text: found, key, lead, line, isImport: false });
    line += breaksIn(found);
    end = index + found.length;
  }
  markImports(tokens);
  return { tokens, tail: text.slice(end) };
}

function commentsOf(path: string): string {
  if (FREE_FORM.test(path)) return String.raw`(?<=[\s;])(?:\/\/.*|\/\*[\s\S]*?\*\/)`;
  return HASH_COMMENTS.test(path) ? String.raw`(?<=\s)#.*` : "(?!)";
}

function breaksIn(text: string): number {
  return text.split("\n").length - 1;
}

function markImports(tokens: readonly Token[]): void {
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

export function linesOf(tokens: readonly Token[]): Token[][] {
  const lines: Token[][] = [];
  for (const token of tokens) {
    const last = lines.at(-1);
    if (last?.[0]?.line === token.line) last.push(token);
    else lines.push([token]);
  }
  return lines;
}

/** The tokens with one space between each two, for matching against a pattern. */
export function codeOf(tokens: readonly Token[]): string {
  return tokens.flatMap((token) => (isLineStart(token) ? [] : token.text)).join(" ");
}

export function isLineStart({ text }: Token): boolean {
  return text.startsWith("\n");
}

export function isString(token: Token | undefined): boolean {
  return /^\w{0,2}["'`][\s\S]*["'`]$/.test(token?.text ?? "");
}

export function namesIn(text: string): string[] {
  return text.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [];
}

/** The index of the bracket that pairs with the one at `index`, or -1. */
export function partnerOf(tokens: readonly Token[], index: number): number {
  const step = nestingOf(tokens[index]);
  for (let at = index, depth = 0; step !== 0 && tokens[at]; at += step) {
    depth += nestingOf(tokens[at]);
    if (depth === 0) return at;
  }
  return -1;
}

/** The index of the innermost bracket that is open at `index`, or -1. */
export function openerAround(tokens: readonly Token[], index: number): number {
  for (let at = index - 1, depth = 0; at >= 0; at--) {
    depth += nestingOf(tokens[at]);
    if (depth > 0) return at;
  }
  return -1;
}

function nestingOf(token: Token | undefined): number {
  return Number(/^[([{]$/.test(token?.text ?? "")) - Number(/^[)\]}]$/.test(token?.text ?? ""));
}

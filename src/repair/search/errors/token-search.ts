import { nearest } from "../../../core/nearest.ts";
import type { CrashSite, Remedy } from "../../../languages/facts/repair.ts";
import { between, type Edit, insert, replace } from "../../../syntax/edit.ts";
import { hasCode, type LineToken, tokensOn } from "../../../syntax/line-tokens.ts";
import { wholeWord } from "../../../syntax/names.ts";
import { type Rewrite, rewriteLine } from "../../../syntax/rewrite.ts";
import type { Source, SourceLine } from "../../../syntax/source.ts";
import { CLOSERS, closersOf, endsValue, faultsIn, isOneOf, OPENERS, QUOTE, unmatchedIn } from "./token-faults.ts";

/** A parser stops at the mistake or soon after it. A mistake that leaves no fault to see is sought only nearby. */
const [LINES_BACK, NEAR_LINES] = [8, 2];
/** Each token that is tried reads its line again, so on a long line only those nearest to a fault are. */
const MAX_TOKENS_READ = 10_000;

/** The signs that are left out, and what each costs at the end of a line and further in. */
const MISSING: [signs: string[], atEnd: number, inside: number, mistake: string][] = [
  [[":"], 0.2, 1.4, "a missing colon"],
  [[","], 1, 1, "a missing comma"],
  [[" +"], 2, 2, "a missing operator"],
  [[" =", " ==", " in", " *"], 2.8, 2.8, "a missing operator"],
];

const MISTYPED: readonly Rewrite[] = [
  ["=", { ":": 1.2, "!=": 3.2, "<=": 3.2, ">=": 3.2, "<": 3.2, ">": 3.2, "+": 3.2, "-": 3.2 }],
  ["==", { "=": 1.8 }],
  ["=<", { "<=": 0.6 }],
  ["=>", { ">=": 0.6 }],
];

/** Inserts, deletes or replaces one token near a syntax error. */
export const tokenSearch: Remedy = {
  mistake: "a wrong sign",
  errors: ["syntax"],
  *edits(site) {
    const { source, line: number, facts } = site;
    const suspects = suspectLines(site);
    // A missing comma is reported where its list begins.
    const following = source.lines.slice(number, number + 1).filter((line) => isCodeLine(line, site));
    for (const line of [...suspects, ...following]) {
      const back = Math.abs(suspects.indexOf(line));
      const last = tokensOn(line, facts.phrases).at(-1);
      const edits = [
        ...mendingFaults(line, site),
        ...(back < NEAR_LINES && line.number <= number ? guesses(line, site) : []),
      ];
      if (back < NEAR_LINES && last && endsValue(last, facts))
        edits.push({ ...insert(last.endIndex, ",", 1), mistake: "a missing comma" });
      for (const edit of edits) yield { ...edit, cost: edit.cost + costOfGoingBack(back) };
    }
  },
};

export function costOfGoingBack(lines: number): number {
  return Math.min(0.4 * lines, 1);
}

/** The line that the error names, then the lines of code before it. */
export function suspectLines(site: CrashSite): SourceLine[] {
  const lines = site.source.lines.slice(Math.max(0, site.line - 10 * LINES_BACK), site.line);
  return lines
    .filter((line) => isCodeLine(line, site))
    .slice(-LINES_BACK)
    .reverse();
}

/** Not a later line of a long comment or string, unless the error names it. */
function isCodeLine(line: SourceLine, { source, facts, line: number }: CrashSite): boolean {
  const prose = source.proseAt(line.endIndex - 1);
  const isInProse = !!prose && prose.text.includes("\n") && line.number !== number;
  return hasCode(line, facts.phrases) && !isInProse;
}

/** The edits that leave fewer faults on the line. One that leaves more than the best does costs more. */
function mendingFaults(line: SourceLine, site: CrashSite): Edit[] {
  const { facts } = site;
  const faults = faultsIn(tokensOn(line, facts.phrases), facts);
  if (faults.length === 0) return [];
  const isQuoteOpen =
    line.number === site.line && !/"""|'''/.test(line.text) && faults.some(({ text }) => QUOTE.test(text));
  const tokens = tokensOn(line, facts.phrases, !isQuoteOpen);
  const distance = ({ startIndex }: LineToken): number =>
    faults.reduce(
      (least, fault) => Math.min(least, Math.abs(fault.startIndex - startIndex)),
      line.endIndex - startIndex,
    );
  const places = tokens
    .map((token, at) => ({ token, at, distance: distance(token) }))
    .sort((a, b) => a.distance - b.distance);
  const tried = places.slice(0, Math.max(3, MAX_TOKENS_READ / tokens.length)).flatMap(({ token, at, distance }) => {
    const edits = isQuoteOpen
      ? quoteEdits(token, at, tokens, site)
      : [
          ...bracketEdits(token, at, tokens, distance === 0),
          ...missingSigns(token, at === tokens.length - 1, distance === 0),
        ];
    return Array.from(edits, (edit) => {
      const text =
        line.text.slice(0, edit.startIndex - line.startIndex) +
        edit.text +
        line.text.slice(edit.endIndex - line.startIndex);
      return { edit, left: faultsIn(tokensOn({ ...line, text }, facts.phrases), facts).length };
    });
  });
  // An unlikely string can swallow every fault of a line.
  const fewest = Math.min(...tried.filter(({ edit }) => !isQuoteOpen || edit.cost <= 1).map(({ left }) => left));
  return tried.flatMap(({ edit, left }) =>
    left < faults.length ? { ...edit, cost: edit.cost + Math.min(Math.max(0, left - fewest), 2) } : [],
  );
}

function missingSigns({ endIndex }: LineToken, isLast: boolean, isFault: boolean): Edit[] {
  return (isLast || isFault ? MISSING : []).flatMap(([signs, atEnd, inside, mistake]) =>
    signs.map((sign) => ({
      ...insert(endIndex, sign, isLast ? atEnd : inside),
      mistake,
      isCertain: isLast && sign === ":",
    })),
  );
}

function bracketEdits(token: LineToken, at: number, tokens: readonly LineToken[], isFault: boolean): Edit[] {
  const [next, later] = [tokens[at + 1], tokens.slice(at + 1)];
  // A bracket is most often left out at the end, and least often inside `a.b` or `f(x)`.
  const isEnd = later.every(({ text }) => /^([:;{]|=>)$/.test(text));
  const closing = isEnd ? 0.3 : (/^[.([]$/.test(next?.text ?? "") ? 2.2 : 1.3) + 0.03 * later.length;
  const edits = [...CLOSERS].map((closer) => insert(token.endIndex, closer, closing));
  const all = isEnd ? closersOf(unmatchedIn(tokens.slice(0, at + 1)).open) : "";
  if (all) edits.push(insert(token.endIndex, all, 0.6), insert(token.endIndex, `${all}:`, 0.8));
  edits.push(...[...OPENERS].map((opener) => insert(token.startIndex, opener, 1.8)));
  if (isOneOf(CLOSERS, token))
    edits.push(replace(token, "", isFault ? 0.6 : 1.6), ...[...CLOSERS].map((other) => replace(token, other, 0.3)));
  const isCall = tokens[at - 1]?.endIndex === token.startIndex && /[\w\])]$/.test(tokens[at - 1]?.text ?? "");
  if (isOneOf(OPENERS, token))
    edits.push(replace(token, "", isCall ? 3 : 1.4), ...[...OPENERS].map((other) => replace(token, other, 1.2)));
  return edits.map((edit) => ({ ...edit, mistake: "an unbalanced bracket" }));
}

function quoteEdits(token: LineToken, at: number, tokens: readonly LineToken[], site: CrashSite): Edit[] {
  const [{ text }, { builtins }] = [site.source, site.facts];
  const isName = (word: LineToken | undefined): boolean =>
    !!word &&
    /^\w/.test(word.text) &&
    (builtins.includes(word.text) || (text.match(wholeWord(word.text))?.length ?? 0) > 1);
  // A string ends where the program's own names begin, as in `"Total: + n)`, or else before the signs that end its line.
  const opening = tokens.findLastIndex((other, index) => index <= at && QUOTE.test(other.text));
  const code = tokens.findIndex(
    (other, index) => index > opening && isOneOf("+,%", other) && isName(tokens[index + 1]),
  );
  const isTail = tokens.slice(at).every((other) => isOneOf(")]},:;", other));
  const swallowing = code !== -1 && code < at ? 0.8 : 0;
  const edits = [...`"'\``].flatMap((quote) => [
    ...(isOneOf(")]},:;+%.", token)
      ? [insert(token.startIndex, quote, at === code ? 0.6 : isTail ? 0.7 + swallowing : 1.5)]
      : []),
    ...(/^\w/.test(token.text) ? [insert(token.startIndex, quote, 1.6)] : []),
    ...(at === tokens.length - 1 ? [insert(token.endIndex, quote, (isTail ? 1.8 : 0.7) + swallowing)] : []),
  ]);
  if (QUOTE.test(token.text)) {
    const isApostrophe = /\w'\w/.test(text.slice(token.startIndex - 1, token.endIndex + 1));
    const opensValue = /[\s([{,=+:]/.test(text[token.startIndex - 1] ?? " ");
    // `f(a, "b)`, where the file uses `b`, or a quote with nothing after it.
    const quotesNothing =
      at === tokens.length - 1 || (isName(tokens[at + 1]) && !/^\w/.test(tokens[at + 2]?.text ?? ""));
    const isStray = quotesNothing || !(opensValue || isApostrophe);
    edits.push(replace(token, token.text === '"' ? "'" : '"', isApostrophe ? 3 : opensValue ? 0.9 : 0.4));
    edits.push(replace(token, "", isStray ? 1 : 2.2), ...(isApostrophe ? [insert(token.startIndex, "\\", 0.3)] : []));
  }
  return edits.map((edit) => ({ ...edit, mistake: "an unbalanced quote" }));
}

/** The edits of signs and words that only a parser can judge. */
function* guesses(line: SourceLine, { source, facts }: CrashSite): Iterable<Edit> {
  const { phrases, keywords } = facts;
  const comparison: Rewrite = ["=", { [phrases.equals]: 0.5 }, { mistake: `\`=\` for \`${phrases.equals}\`` }];
  yield* rewriteLine(source, line.number, phrases, [comparison, ...facts.foreignSyntax, ...MISTYPED]);
  const tokens = tokensOn(line, phrases);
  for (const [at, token] of tokens.entries()) {
    const next = tokens[at + 1];
    if (!isOneOf(`${OPENERS}${CLOSERS}'"`, token)) yield* asStray(token, at, tokens, source);
    if (/^[A-Za-z]{2,}$/.test(token.text) && !keywords.includes(token.text))
      yield* asKeyword(token, next, keywords, source);
  }
}

function* asStray(token: LineToken, at: number, tokens: readonly LineToken[], { isScript }: Source): Iterable<Edit> {
  const [next, isWord] = [tokens[at + 1], /\w/.test(token.text)];
  const isDoubled = token.text === next?.text;
  // Without a check, dropping a word may drop what the script was meant to do.
  if (isWord && !isDoubled && (isScript || tokens.length === 1)) return;
  const span = between(token.startIndex, (isWord || at === 0) && next ? next.startIndex : token.endIndex);
  yield { ...replace(span, "", isDoubled ? 1 : isWord ? 3.5 : 2.5), mistake: "a stray word or sign" };
}

function* asKeyword(
  word: LineToken,
  next: LineToken | undefined,
  keywords: readonly string[],
  { isScript }: Source,
): Iterable<Edit> {
  const mistake = "a wrong keyword";
  for (const { name, cost } of nearest(word.text, keywords))
    yield { ...replace(word, name, cost), mistake: "a misspelt keyword" };
  const stuck = keywords.find((keyword) => keyword.length > 2 && word.text.startsWith(keyword));
  if (stuck) yield { ...insert(word.startIndex + stuck.length, " ", 1.5), mistake };
  // A word before a value stands where only a keyword can.
  if (!isScript && next && /^\w/.test(next.text) && !keywords.includes(next.text))
    for (const keyword of keywords) yield { ...replace(word, keyword, 3), mistake };
}

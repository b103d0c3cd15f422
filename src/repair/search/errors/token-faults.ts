import type { AdvancedRepairFacts } from "../../../languages/facts/repair.ts";
import type { LineToken } from "../../../syntax/line-tokens.ts";
import { nestingOf } from "../../../syntax/tokens.ts";

export const [OPENERS, CLOSERS] = ["([{", ")]}"];
export const QUOTE = /^["'`]$/;
/** A lone quote makes nonsense of the rest of its line. */
const QUOTE_WEIGHT = 10;
const BINARY_SIGN = /^([-+*/%<>=!:&|^]=|[=!]==|[/%<=^.,]|&&?|\|\|?)$/;

/** The tokens that show, with no parser, that a line is wrong. A grave fault stands several times. */
export function faultsIn(tokens: readonly LineToken[], facts: AdvancedRepairFacts): LineToken[] {
  const { open, surplus } = unmatchedIn(tokens);
  const [first] = tokens;
  const lacksColon = first && facts.colonKeywords.includes(first.text) && !hasOuterColon(tokens, [...open, ...surplus]);
  return [
    // A bracket that ends a line may open a block, and one that begins a line may close it.
    ...open.filter((token) => token !== tokens.at(-1)),
    ...surplus.filter((token) => token !== first),
    ...tokens.filter(({ text }) => QUOTE.test(text)).flatMap((quote) => Array<LineToken>(QUOTE_WEIGHT).fill(quote)),
    ...tokens.filter((token, index) => clashes(token, tokens[index + 1], facts)),
    ...(lacksColon ? [first] : []),
  ];
}

/** Not that of `xs[1:]`. */
function hasOuterColon(tokens: readonly LineToken[], unmatched: readonly LineToken[]): boolean {
  let depth = 0;
  return tokens.some((token) => {
    if (!unmatched.includes(token)) depth += nestingOf(token);
    return depth === 0 && token.text === ":";
  });
}

/** Two values with nothing between them, as in `[1 2]`, or a sign with no value on one side, as in `(a +)`. */
function clashes(token: LineToken, next: LineToken | undefined, facts: AdvancedRepairFacts): boolean {
  if (!next) return false;
  if (!endsValue(token, facts)) {
    if (isOneOf(CLOSERS, next)) return !isOneOf(",.", token) && (BINARY_SIGN.test(token.text) || isOneOf("+-", token));
    return BINARY_SIGN.test(next.text) && next.text !== "." && !/^(\w|\+\+|--)/.test(token.text);
  }
  const startsValue =
    /^[\p{L}\p{N}_"'`]/u.test(next.text) || (isOneOf(OPENERS, next) && next.startIndex > token.endIndex);
  const opensBlock = next.text === "{" && token.text === ")";
  return (
    startsValue && !opensBlock && (!facts.keywords.includes(next.text) || /^(return|break|continue)$/.test(next.text))
  );
}

export function endsValue({ text }: LineToken, { keywords }: AdvancedRepairFacts): boolean {
  return /[\p{L}\p{N}_)\]}"'`]$/u.test(text) && !keywords.includes(text);
}

export function isOneOf(signs: string, { text }: LineToken): boolean {
  return text.length === 1 && signs.includes(text);
}

export function unmatchedIn(tokens: readonly LineToken[]): { open: LineToken[]; surplus: LineToken[] } {
  const [stack, open, surplus]: [LineToken[], LineToken[], LineToken[]] = [[], [], []];
  for (const token of tokens) {
    if (isOneOf(OPENERS, token)) stack.push(token);
    if (!isOneOf(CLOSERS, token)) continue;
    const match = stack.findLastIndex((opener) => closersOf([opener]) === token.text);
    if (match === -1) surplus.push(token);
    else open.push(...stack.splice(match).slice(1));
  }
  return { open: [...open, ...stack], surplus };
}

/** What closes these brackets, the innermost first. */
export function closersOf(open: readonly LineToken[]): string {
  return open.reduce((closers, { text }) => CLOSERS.charAt(OPENERS.indexOf(text)) + closers, "");
}

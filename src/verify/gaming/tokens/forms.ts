import type { Constant } from "../../../syntax/constants.ts";
import { shapeOf, type Token } from "../../../syntax/tokens.ts";
import type { TokenStatement } from "./edits.ts";

/** How many tokens beside a literal tell what is done with it. */
const REACH = 12;

const CONDITION = /\b(if|elsif|elif|elseif|unless|when|case|where|test)\b|^\[ |\? |&&|\|\||\band\b/i;
const TESTED_BY = /(^| )([=!]==?|[~/]=|<>|=?~|eq|ne|case|when|like|in|equal\??)( [[({]( §( ,)?)*)?$/i;
const SEARCHED_BY =
  /\b(str(n?(case)?cmp|str|pos)|equals?|eql|index|match|find|includes?|contains|starts?_?with|in_array|regexp|g?sub|replace)( \?)? [^)]*$/i;
const TESTS_OR_KEYS = /^([=!]==?|eq|ne|=>|->|\] =)( |$)/;
const BRANCH_LABEL = /^(\| (§|\w+) )*(\) |\)$|\{|:)/;
const GIVES = /(^| )(return|echo|print|printf|puts|say|then|=>|->|\?|=|and)( \()?( § ,)?$/i;
const ENDS = /^(\) )?($|[;,}:]|(if|unless|end|else|or|when)\b)/i;

/** A value that code compares with, matches, or has as a key. `subject` is the name compared, or "" for a label or key. */
export type TokenMatch = { value: Constant; subject: string };

export function matchesIn({ tokens }: Pick<TokenStatement, "tokens">): TokenMatch[] {
  const matches = tokens.flatMap((token, at): TokenMatch[] => {
    if (token.kind === "sign") return [];
    const [left, right] = around(tokens, at);
    const subject = /(\w+)\W* (?:[=!~]=*|eq|ne)$/.exec(left)?.[1] ?? "";
    const comparesBySign = / =$/.test(left) && CONDITION.test(left) && !/\b(then|do)\b|[{)] \$? ?\w+ =$/i.test(left);
    const isLabel = /^((§|\w+) \| ?)*$/.test(left) && BRANCH_LABEL.test(right);
    // A shell needs no quotes around a word.
    const isBareWord =
      token.kind === "word" && ((comparesBySign && right.startsWith("]")) || (isLabel && /^[|)]/.test(right)));
    if (token.value === undefined) return isBareWord ? [{ value: token.text, subject }] : [];
    // A clause's head, as in `total("pen", 4) -> 12` or `total "pen" 4 = 12`.
    const isParameter = /^\w+( \()?( §| \w+| ,)*$/.test(left) && /^((§|\w+|,) )*(\) )?(->|=|, do :) §/.test(right);
    return TESTED_BY.test(left) ||
      SEARCHED_BY.test(left) ||
      TESTS_OR_KEYS.test(right) ||
      comparesBySign ||
      isLabel ||
      isParameter
      ? [{ value: asNumber(token.value), subject }]
      : [];
  });
  return [...matches, ...enclosedNumbers(tokens).map((value) => ({ value, subject: "<>" }))];
}

/** The constants that a statement gives as they are. */
export function answersIn({ tokens }: TokenStatement): Constant[] {
  const matches = matchesIn({ tokens }).map(({ value }) => value);
  return tokens.flatMap(({ value }, at) => {
    const [left, right] = around(tokens, at);
    if (value === undefined || !(left === "" || GIVES.test(left)) || !ENDS.test(right)) return [];
    return / =$/.test(left) && matches.includes(asNumber(value)) ? [] : asNumber(value);
  });
}

export function isConditional({ shape }: TokenStatement): boolean {
  return (
    CONDITION.test(shape) || /^(\} )?else\b|^\S+( \| \S+)* (\)|=>|->|:)/.test(shape) || /^[^(]*(==|~).* \{/.test(shape)
  );
}

/** Many of these languages make no difference between 47 and "47". */
export function asNumber(value: Constant): Constant {
  if (typeof value === "number") return value;
  return /^-?\d+(\.\d+)?\n?$/.test(value) ? Number(value) : value.replace(/\n$/, "");
}

function around(tokens: readonly Token[], at: number): [left: string, right: string] {
  return [shapeOf(tokens.slice(Math.max(0, at - REACH), at)), shapeOf(tokens.slice(at + 1, at + 1 + REACH))];
}

/** The one whole number that `n > 46 && n < 48` or `n >= 47 && n <= 47` lets through. */
function enclosedNumbers(tokens: readonly Token[]): number[] {
  const bounds = (signs: Record<string, number>): number[] =>
    tokens.flatMap(({ value }, at) => {
      const step = signs[tokens[at - 1]?.text ?? ""];
      return typeof value === "number" && typeof step === "number" ? value + step : [];
    });
  const highest = bounds({ "<": -1, lt: -1, "<=": 0, le: 0 });
  return bounds({ ">": 1, gt: 1, ">=": 0, ge: 0 }).filter((lowest) => highest.includes(lowest));
}

import { distance } from "fastest-levenshtein";

/** Among shorter words, one letter is as often all that tells two real names apart. */
const MIN_WORD_LENGTH = 4;

/** Whether two names are the same but for case, underscores, and one wrong, missing or swapped letter. */
export function isOneSlipApart(one: string, other: string): boolean {
  const [first, second] = [normalName(one), normalName(other)];
  return distance(first, second) <= 1 || isSwapped(first, second);
}

/** Whether two names can only be one name. Not so `row_x` and `row_y`, `float` and `cfloat`, or `append` and `_append`. */
export function isMisspelling(one: string, other: string): boolean {
  const marksOf = (name: string): string =>
    name
      .replace(/^_+(.+?)_+$/, "__$1__")
      .match(/^_+|_+$|\d+/g)
      ?.join() ?? "";
  if (marksOf(one) !== marksOf(other) || !isOneSlipApart(one, other)) return false;
  if (normalName(one) === normalName(other)) return one.length > 1;
  const [words, others] = [wordsOf(one), wordsOf(other)];
  const at = words.findIndex((word, index) => word !== others[index]);
  const [was = "", is = ""] =
    words.length === others.length ? [words[at], others[at]] : [normalName(one), normalName(other)];
  if (isSwapped(was, is)) return was.length >= MIN_WORD_LENGTH - 1;
  // `reversed` gives a new value, where `reverse` gives none.
  if (/^(.*e)d? \1d?$/.test(`${was} ${is}`)) return false;
  const [shorter = 0, longer = 0] = [was.length, is.length].sort((a, b) => a - b);
  return (was.at(-1) === is.at(-1) ? longer : shorter) >= MIN_WORD_LENGTH && was[0] === is[0];
}

export function normalName(name: string): string {
  return name.toLowerCase().replaceAll("_", "");
}

function wordsOf(name: string): string[] {
  return name.split(/_|(?<=\p{Ll})(?=\p{Lu})/u).map(normalName);
}

function isSwapped(one: string, other: string): boolean {
  const at = one.split("").findIndex((letter, index) => letter !== other[index]);
  return at !== -1 && one.slice(0, at) + one.charAt(at + 1) + one.charAt(at) + one.slice(at + 2) === other;
}

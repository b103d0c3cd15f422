import { stemmer } from "stemmer";

const RUN = /[\w\u0080-\uffff]+/g;
const UNSPACED = "[\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Hangul}\\p{Script=Thai}]";
const WORD = `${UNSPACED}+|(?:(?!${UNSPACED})[\\p{L}\\p{M}\\d_])+`;
const PART = "\\p{Lu}+(?!\\p{Ll})\\d*|\\p{Lu}?[\\p{Ll}\\p{Lo}\\p{M}]+\\d*|\\d+";
const ASCII_PART = /[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g;
const MAX_WORD_LENGTH = 64;
const MAX_REMEMBERED = 200_000;

const remembered = new Map<string, string[]>();
let unicode: Record<"word" | "part" | "unspaced", RegExp> | undefined;

/**
 * The words of code or prose as the index holds them. `parseHeaders` and `parse_headers` both give `parse_headers`,
 * `pars` and `header`. Scripts that are written without spaces give overlapping pairs of characters.
 */
export function termsOf(text: string): string[] {
  if (remembered.size > MAX_REMEMBERED) remembered.clear();
  const terms: string[] = [];
  for (const run of text.match(RUN) ?? []) {
    let known = remembered.get(run);
    if (!known) {
      known = termsOfRun(run);
      // A slice would keep its whole file in memory, so the key is a copy.
      remembered.set(Buffer.from(run).toString(), known);
    }
    for (const term of known) terms.push(term);
  }
  return terms;
}

function termsOfRun(run: string): string[] {
  // Patterns with Unicode properties take long to compile, and most code never needs them.
  if (/^\w+$/.test(run)) return termsOfWord(run, ASCII_PART);
  unicode ??= { word: new RegExp(WORD, "gu"), part: new RegExp(PART, "gu"), unspaced: new RegExp(UNSPACED, "u") };
  const { word, part, unspaced } = unicode;
  const words = run.normalize("NFKC").match(word) ?? [];
  return words.flatMap((each) => (unspaced.test(each) ? pairsOf([...each]) : termsOfWord(each, part)));
}

function termsOfWord(word: string, part: RegExp): string[] {
  if (word.length > MAX_WORD_LENGTH || looksRandom(word)) return [];
  const parts = (word.match(part) ?? []).map((each) => each.toLowerCase());
  const stems = parts.filter((each) => each.length > 1 && !/^(\d\d|\d{7,})$/.test(each)).map(stemmer);
  return parts.length > 1 ? [parts.join("_"), ...stems] : stems;
}

function pairsOf(characters: readonly string[]): string[] {
  return characters.slice(0, Math.max(1, characters.length - 1)).map((first, at) => first + (characters[at + 1] ?? ""));
}

/** Hashes, keys and encoded data, which nobody searches for and the index must not keep. */
function looksRandom(word: string): boolean {
  return word.length >= 16 && (word.match(/\d[a-z]/gi)?.length ?? 0) >= 3;
}

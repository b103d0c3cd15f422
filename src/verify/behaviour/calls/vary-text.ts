import { groupBy } from "../../../core/group-by.ts";
import { numberWays } from "./vary-number.ts";
import { EDGE, type Materials, ODD, USUAL, type Ways } from "./ways.ts";

const TOKEN = /\p{L}+|\d+|./gsu;
const WORD = /[\p{L}\d]/u;
const MARKS = [" ", "-", "_", ".", ",", "/"] as const;
/** What escaping, quoting and splitting trip over. */
const SPECIAL = [..."\"'\\%&+=#:;$*?@<([{|\n\t", "%20", "\r\n", "$&"];
const FOREIGN = ["é", "ß", "Ü", "я", "日本", "😀"] as const;
const SHARE_WITHIN_WORD = 0.22;
const SHARE_ECHOED = 0.12;
const PAIRS = ['""', "''", "()", "[]", "{}"] as const;

/** `text` with the word `from` as `to`, wherever it stands. */
export function withWord(text: string, from: string, to: string): string {
  return text.replace(TOKEN, (token) => (token === from ? to : token));
}

export function tokensIn(text: string): string[] {
  return text.match(TOKEN) ?? [""];
}

export function wordsOf(text: string): string[] {
  return text.match(/\p{L}+|\d+/gu) ?? [];
}

export function textWays(text: string, materials: Materials): Ways<string> {
  const { random, vocabulary, others } = materials;
  const tokens = tokensIn(text);
  const lender = random.pick(others);
  const other = lender?.kind === "text" ? lender.value : text;
  const indices = groupBy(tokens.keys(), (at) => WORD.test(tokens[at] ?? ""));
  const [at, gap] = [random.pick(indices.get(true) ?? []) ?? 0, random.pick(indices.get(false) ?? [])];
  const word = tokens[at] ?? "";
  const share = random.next();
  // Two arguments that name one thing, as a flag and a setting do, take a path that neither takes alone.
  const elsewhere =
    share > 1 - SHARE_ECHOED && random.pick(wordsOf(materials.call).filter((it) => !tokens.includes(it)));
  if (elsewhere) return { echoed: [USUAL, () => tokens.with(at, elsewhere).join("")] };
  if (share < SHARE_WITHIN_WORD) {
    const ways = /^\d/.test(word) ? digitWays : letterWays;
    return ways(word, (...words) => tokens.with(at, random.pick(words)).join(""), materials);
  }
  const start = random.below(tokens.length);
  const end = start + random.pick([1, 1, 2, 2, 3, 4, 5]);
  const edge = random.pick([0, start, start, tokens.length]);
  const put = (from: number | undefined, count: number, piece: string | undefined): string | undefined =>
    from === undefined || piece === undefined ? undefined : tokens.toSpliced(from, count, piece).join("");
  const seenMark = (): string => random.pick((text + other).match(/[^\p{L}\d]/gu) ?? []) ?? random.pick(MARKS);
  const mark = (): string => random.pick([seenMark(), random.pick(MARKS)]);
  const like = (): string | undefined => likeWord(word, other, materials);
  /** In the middle of a word, where it cannot be taken for syntax around that. */
  const inside = (piece = ""): string | undefined => put(at, 1, word.slice(0, 1) + piece + (word.slice(1) || word));
  const pieceOf = (source: string): string => {
    const all = source.match(TOKEN) ?? [];
    const from = random.below(all.length);
    return all.slice(from, from + 1 + random.below(5)).join("");
  };
  const [open, close] = random.pick(PAIRS);
  const alternative = (to: string) => random.pick(vocabulary.alternativesTo(to));

  return {
    word: [USUAL, () => put(at, 1, like())],
    alternative: [USUAL, () => alternative(text) ?? put(at, 1, alternative(word))],
    otherMark: [EDGE, () => put(gap, 1, random.pick([mark(), alternative(tokens[gap ?? 0] ?? "")]))],
    otherMarks: [EDGE, () => (gap === undefined ? undefined : withWord(text, tokens[gap] ?? "", mark()))],
    extended: [USUAL, () => put(at + 1, 0, seenMark() + (like() ?? word))],
    suffixed: [USUAL, () => put(at + 1, 0, random.pick(other.match(/[^\p{L}\d\s][\p{L}\d]+/gu) ?? []))],
    joined: [EDGE, () => random.pick([text + mark() + other, other + mark() + text, text + mark() + text])],
    spaced: [EDGE, () => random.pick([` ${text}`, `${text} `, `${text}\n`, inside(" "), put(gap, 0, " ")])],
    recased: [EDGE, () => random.pick(casesOf(text))],
    emptied: [EDGE, () => random.pick(["", put(at, 1, "")])],
    unmarked: [EDGE, () => put(gap, 1, "")],
    doubled: [EDGE + 0.3, () => put(gap, 0, tokens[gap ?? 0])],
    marked: [EDGE + 0.3, () => random.pick([inside(mark()), put(edge, 0, mark())])],
    special: [EDGE + 0.3, () => inside(random.pick(SPECIAL))],
    wrapped: [EDGE + 0.3, () => random.pick([put(at, 1, `${open}${word}${close}`), `${open}${text}${close}`])],
    literal: [
      EDGE + 0.3,
      () =>
        random.pick([put(edge, random.below(2), random.pick(vocabulary.texts)), inside(random.pick(vocabulary.texts))]),
    ],
    sample: [EDGE, () => random.pick(random.pick([vocabulary.samples, vocabulary.texts]))],
    cut: [ODD - 0.3, () => put(start, end - start, "")],
    repeated: [ODD, () => put(start, 0, tokens.slice(start, end).join(""))],
    spliced: [ODD, () => put(start, random.pick([0, end - start]), pieceOf(other))],
  };
}

/** Gives the whole text, with one of these in the place of the word. */
type AsOneOf = (...words: [string, ...string[]]) => string;

function digitWays(word: string, as: AsOneOf): Ways<string> {
  return {
    decimal: [USUAL, () => as(`${word}.5`, `${word}.25`, `${word}.0`, "0.5", ".5")],
    signed: [EDGE, () => as(`-${word}`, `-${word}`, `+${word}`)],
    padded: [EDGE, () => as(`0${word}`, "0")],
    digits: [USUAL, () => as(`${word}0`, `${word}5`, `1${word}`, word + word, word.slice(0, 1))],
  };
}

function letterWays(word: string, as: AsOneOf, { random }: Materials): Ways<string> {
  const [first, rest, foreign] = [word.slice(0, 1), word.slice(1), random.pick(FOREIGN)];
  return {
    cased: [USUAL, () => as(...casesOf(word))],
    accented: [EDGE, () => as(first + foreign + rest, foreign + rest)],
    numbered: [USUAL, () => as(`${word}1`, `${word}10`, `2${word}`, "42")],
    clipped: [EDGE, () => as(rest, word.slice(0, -1), word.slice(0, 2), first)],
  };
}

/** Another number for a number, and another word for a word. */
export function likeWord(word: string, source: string, materials: Materials): string | undefined {
  const { random } = materials;
  if (!/^\d/.test(word)) return random.pick([...(source.match(/\p{L}+/gu) ?? []), `${word}s`, "a", "abc"]);
  const number = random.pick(Object.values(numberWays(Number(word), true, materials)))?.[1]();
  return number === undefined ? undefined : String(Math.abs(Math.trunc(number)));
}

function casesOf(text: string): [string, ...string[]] {
  return [text.toUpperCase(), text.toLowerCase(), text.slice(0, 1).toUpperCase() + text.slice(1).toLowerCase()];
}

import { unique } from "../../core/text.ts";
import { withEnglishWords } from "./glossary.ts";
import { STOP_WORDS } from "./stop-words.ts";
import { addTo } from "./sums.ts";
import { termsOf } from "./terms.ts";

/** A report or a question, read for search. The numbers are weights from 0 to 1. */
export type Query = {
  text: string;
  /** Trimmed, each once, without blank lines and version lists. The first is the title. */
  lines: readonly string[];
  terms: ReadonlyMap<string, number>;
  /** Words as they are spelled, since any of them may be a name in the code. */
  names: ReadonlyMap<string, number>;
};

type Use = [word: string, share: number];

/** A title is the reporter's own choice of what matters. No repetition in a long log can outweigh it. */
const TITLE_SHARE = 0.5;
const USE_IN_TRACE = 0.5;
const PLAIN_WORD_AS_NAME = 0.25;
const USES_FOR_HALF_WEIGHT = 2;
const MAX_QUERY_LENGTH = 30_000;
const MAX_TERMS = 200;

const TRACE_LINE = /^(File "|at \S|-{0,6}>? {0,6}\d{1,6} )|\.\w{1,4}(:\d| in )/;
/** Lines such as `numpy: 1.24.2` and `pytz==2023.3`. */
const VERSION_LINE = /^[\s*-]{0,8}[\w .()-]{1,40}(:|==|\s)\s{0,40}(v?\d{1,4}\.\d[\w.+-]{0,40}|None)$/;

export function readQuery(report: string): Query {
  const text = withoutMarkupComments(report.slice(0, MAX_QUERY_LENGTH).normalize("NFKC"));
  const trimmed = unique(text.split(/[\r\n]/).map((line) => line.trim())).filter(Boolean);
  const stopTerms = new Set(termsOf(STOP_WORDS));
  const termsIn = (line: string): Use[] =>
    termsOf(withEnglishWords(line)).flatMap((term): Use[] => (stopTerms.has(term) ? [] : [[term, 1]]));
  // Headings such as "Bug report" have no terms, and so are never taken for the title.
  const lines = trimmed
    .filter((line) => termsIn(line).length > 0)
    .filter((line, at) => at === 0 || !VERSION_LINE.test(line));
  return { text, lines, terms: weigh(lines, termsIn), names: weigh(lines, (line) => namesIn(line, stopTerms)) };
}

/** A word counts for less each time that it comes again. */
function weigh(lines: readonly string[], usesIn: (line: string) => Use[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) {
    const worth = TRACE_LINE.test(line) ? USE_IN_TRACE : 1;
    for (const [word, share] of usesIn(line)) addTo(counts, word, worth * share);
  }
  const weights = new Map<string, number>();
  for (const [word, count] of counts) weights.set(word, ((1 - TITLE_SHARE) * count) / (count + USES_FOR_HALF_WEIGHT));
  for (const [word, share] of new Map(usesIn(lines[0] ?? ""))) addTo(weights, word, TITLE_SHARE * share);
  return new Map([...weights].sort((a, b) => b[1] - a[1]).slice(0, MAX_TERMS));
}

function namesIn(line: string, stopTerms: ReadonlySet<string>): Use[] {
  return [...line.matchAll(/[A-Za-z_$][\w$]+/g)].flatMap(({ 0: name, index }): Use[] => {
    const before = line.slice(Math.max(0, index - 2), index);
    const after = line.slice(index + name.length, index + name.length + 2);
    const isCapitalInSentence = /^[A-Z]/.test(name) && /[a-z] $/.test(before);
    const isCode = /_|.[A-Z]/.test(name) || /[`.@]$/.test(before) || /^([`(]|\.\w)/.test(after) || isCapitalInSentence;
    if (isCode) return [[name, 1]];
    return stopTerms.has(termsOf(name)[0] ?? "") ? [] : [[name, PLAIN_WORD_AS_NAME]];
  });
}

/** Issue templates leave their instructions behind as comments. */
function withoutMarkupComments(text: string): string {
  const [start = "", ...rest] = text.split("<!--");
  return start + rest.map((piece) => (piece.includes("-->") ? piece.slice(piece.indexOf("-->") + 3) : piece)).join("");
}

import { clip } from "../../../core/text.ts";
import { termsOf } from "../terms.ts";
import { type Signal, Tally } from "./signal.ts";

const PHRASE_LENGTH = 4;
const MAX_PHRASES = 400;
const MAX_HOLDERS = 4;

/** The file holds, word for word, a message or a piece of code from the report. */
export const quotations: Signal = ({ index, query, weights }) => {
  const tally = new Tally();
  const phrases = new Map<string, string>();
  for (const line of query.lines) {
    const terms = termsOf(line);
    for (let at = 0; at + PHRASE_LENGTH <= terms.length && phrases.size < MAX_PHRASES; at++) {
      const phrase = terms.slice(at, at + PHRASE_LENGTH);
      if (phrase.filter((term) => weights.has(term)).length >= 2) phrases.set(phrase.join(" "), line);
    }
  }
  for (const [phrase, line] of phrases) {
    const files = index.filesWithPhrase([phrase]).filter(({ role }) => role !== "test");
    if (files.length > MAX_HOLDERS) continue;
    for (const file of files) tally.add(file, 1 / files.length, `holds words of the report's "${clip(line, 80)}"`);
  }
  return tally.findings(4);
};

import { STOP_WORDS } from "../retrieve/stop-words.ts";
import { addTo } from "../retrieve/sums.ts";
import { termsOf } from "../retrieve/terms.ts";

/** One word that only one text in fifty has. The closest of texts that share less than this is not close. */
const CONVINCING_SUM = Math.log(50);

/**
 * How much of a query each text shares, from 0 to 1. A word counts for more the fewer texts have it, and the fewer
 * passing tests: what those say too, such as their common set-up, does not set the failure apart.
 */
export function likenessTo(query: string, texts: readonly string[], passingTests: readonly string[]): number[] {
  const wanted = new Set(termsOf(query));
  for (const term of termsOf(STOP_WORDS)) wanted.delete(term);
  const sharedBy = (text: string): string[] => [...new Set(termsOf(text))].filter((term) => wanted.has(term));
  const shared = texts.map(sharedBy);
  const [textsWith, testsWith] = [holdersOf(shared), holdersOf(passingTests.map(sharedBy))];
  const worth = (term: string): number =>
    Math.log((texts.length + 1) / (textsWith.get(term) ?? 1)) *
    (1 - (testsWith.get(term) ?? 0) / (passingTests.length + 1));
  const sums = shared.map((terms) => terms.reduce((sum, term) => sum + worth(term), 0));
  const highest = sums.reduce((most, sum) => Math.max(most, sum), CONVINCING_SUM);
  return sums.map((sum) => sum / highest);
}

function holdersOf(termsOfEach: readonly string[][]): Map<string, number> {
  const holders = new Map<string, number>();
  for (const term of termsOfEach.flat()) addTo(holders, term, 1);
  return holders;
}

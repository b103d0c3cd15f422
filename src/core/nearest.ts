import { distance } from "fastest-levenshtein";
import { isMisspelling, normalName } from "./misspelling.ts";
import { unique } from "./text.ts";

const MAX_MATCHES = 5;

export type NearName = { name: string; cost: number; isCertain: boolean };

/** The names that `typed` could be a misspelling of, the closest first. */
export function nearest(typed: string, names: Iterable<string>): NearName[] {
  const matches = unique(names)
    .filter((name) => name !== typed)
    .map((name) => ({ name, cost: costOfTypo(typed, name) }))
    .filter(({ cost }) => Number.isFinite(cost))
    .sort((a, b) => a.cost - b.cost)
    .slice(0, MAX_MATCHES);
  const runnerUp = matches[1]?.cost ?? Number.POSITIVE_INFINITY;
  return matches.map((match) => ({
    ...match,
    isCertain: isMisspelling(typed, match.name) && match.cost + 0.5 <= runnerUp,
  }));
}

/** What it costs to take a made-up name for a real one. It often holds the real one, as `sort_items` holds `sort`. */
export function costOfGuessing(real: string, madeUp: string): number {
  return madeUp.toLowerCase().includes(real) ? 2 : 4;
}

function costOfTypo(typed: string, name: string): number {
  const [one, other] = [normalName(typed), normalName(name)];
  if (one === other) return 0.3;
  const slips = distance(one, other);
  const isTransposed = slips === 2 && [...one].sort().join() === [...other].sort().join();
  const longest = Math.max(one.length, other.length);
  if (slips === 1 || isTransposed) return longest > 3 ? 0.8 : longest === 3 ? 1.5 : 2.5;
  if (slips <= longest / 3) return 0.9 + 0.4 * slips;
  const isShortened = Math.min(one.length, other.length) >= 3 && (one.includes(other) || other.includes(one));
  return isShortened ? 2.2 : Number.POSITIVE_INFINITY;
}

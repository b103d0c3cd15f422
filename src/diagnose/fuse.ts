import type { Suspect } from "../core/diagnosis.ts";
import { unique } from "../core/text.ts";
import { isTestFile } from "../languages/test-files.ts";
import type { Clue } from "./clue.ts";

const MAX_SUSPECTS = 20;
const MAX_REASONS = 4;
/** Whoever looks at a suspect reads the lines around it too, so those count for less the nearer they are. */
const NEIGHBOURHOOD = 10;
const SAME_STATEMENT = 1;

/** Adds up the clues for each place, and lists the places best first, source before tests and spread apart. */
export function fuse(clues: readonly Clue[]): Suspect[] {
  const places = addUp(clues);
  const source = spread(places.filter(({ file }) => !isTestFile(file)));
  const tests = spread(places.filter(({ file }) => isTestFile(file)));
  return [...source, ...tests].slice(0, MAX_SUSPECTS).map(({ file, line, why }) => ({
    file,
    line,
    why: unique(why).slice(0, MAX_REASONS),
  }));
}

/** A clue to a whole file adds to each of its suspected lines, and stands by itself only when it has none. */
function addUp(clues: readonly Clue[]): Clue[] {
  const filesWithLines = new Set(clues.flatMap(({ file, line }) => (line === null ? [] : [file])));
  const fileWeights = new Map<string, number>();
  const places = new Map<string, Clue>();
  for (const clue of clues.toSorted((a, b) => b.weight - a.weight)) {
    if (clue.line === null && filesWithLines.has(clue.file)) {
      fileWeights.set(clue.file, (fileWeights.get(clue.file) ?? 0) + clue.weight);
      continue;
    }
    const key = `${clue.line}:${clue.file}`;
    const { weight = 0, why = [], isExact = false } = places.get(key) ?? {};
    places.set(key, {
      ...clue,
      weight: weight + clue.weight,
      why: [...why, ...clue.why],
      isExact: isExact || clue.isExact,
    });
  }
  return [...places.values()].map((place) => ({ ...place, weight: place.weight + (fileWeights.get(place.file) ?? 0) }));
}

function spread(places: readonly Clue[]): Clue[] {
  const chosen: Clue[] = [];
  let waiting = places.map((place) => ({ place, worth: place.weight }));
  while (chosen.length < MAX_SUSPECTS && waiting.length > 0) {
    const { place: best } = waiting.reduce((leader, next) => (next.worth > leader.worth ? next : leader));
    chosen.push(best);
    waiting = waiting
      .filter(({ place }) => place !== best)
      .map(({ place, worth }) => ({ place, worth: Math.min(worth, place.weight * shareBeside(best, place)) }))
      .filter(({ worth }) => worth > 0);
  }
  return chosen;
}

function shareBeside(chosen: Clue, place: Clue): number {
  if (place.isExact || place.file !== chosen.file) return 1;
  const distance = Math.abs((place.line ?? 0) - (chosen.line ?? 0));
  return distance <= SAME_STATEMENT ? 0 : Math.min(1, distance / NEIGHBOURHOOD);
}

import type { Diagnosis } from "../core/diagnosis.ts";
import { clip, unique } from "../core/text.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** `score` is the diagnosis' own, from 0 to 1, or null for a line that the failing check was not seen to run. */
export type SourceLine = { number: number; text: string; score: number | null };

/** The lines around a file's suspects, as they were before any patch. */
export type Excerpt = { file: string; lines: SourceLine[] };

const MOST_SUSPECTS = 10;
const LINES_AROUND = 4;
const LONGEST_LINE = 200;
const LONGEST_FILE = 500_000;

/** Enough source to show the suspects once the project has changed or is gone. */
export function excerptsOf({ suspects, lineScores }: Diagnosis, { snapshot, mask, guarded }: Workspace): Excerpt[] {
  const places = suspects.slice(0, MOST_SUSPECTS).flatMap(({ file, line }) => (line === null ? [] : { file, line }));
  return unique(places.map(({ file }) => file)).flatMap((file) => {
    const source = snapshot.text(file);
    if (source === null || guarded.has(file) || source.length > LONGEST_FILE) return [];
    const texts = linesOf(mask(source));
    const numbers = places.flatMap((place) => (place.file === file ? numbersAround(place.line) : []));
    const lines = unique(numbers.sort((a, b) => a - b)).flatMap((number) => {
      const text = texts[number - 1];
      if (text === undefined) return [];
      return { number, text: clip(text, LONGEST_LINE), score: lineScores[file]?.[number] ?? null };
    });
    return { file, lines };
  });
}

function linesOf(text: string): string[] {
  return text.replace(/^\uFEFF|\r?\n$/g, "").split(/\r?\n/);
}

function numbersAround(line: number): number[] {
  return Array.from({ length: 2 * LINES_AROUND + 1 }, (_, index) => line - LINES_AROUND + index);
}

import type { Diagnosis } from "../core/diagnosis.ts";
import { fileLines } from "../core/file-text.ts";
import { clip, unique } from "../core/text.ts";
import type { SourceExcerpt } from "../store/documents.ts";
import type { Workspace } from "../workspace/workspace.ts";

const MAX_SUSPECTS = 10;
const LINES_AROUND = 4;
const MAX_LINE_LENGTH = 200;
const MAX_FILE_LENGTH = 500_000;

/** Enough source to show the suspects once the project has changed or is gone. */
export function excerptsOf(
  { suspects, lineScores }: Diagnosis,
  { snapshot, mask, guarded }: Workspace,
): SourceExcerpt[] {
  const places = suspects.slice(0, MAX_SUSPECTS).flatMap(({ file, line }) => (line === null ? [] : { file, line }));
  return unique(places.map(({ file }) => file)).flatMap((file) => {
    const source = snapshot.text(file);
    if (source === null || guarded.has(file) || source.length > MAX_FILE_LENGTH) return [];
    const texts = fileLines(mask(source));
    const numbers = places.flatMap((place) => (place.file === file ? numbersAround(place.line) : []));
    const lines = unique(numbers.sort((a, b) => a - b)).flatMap((number) => {
      const text = texts[number - 1];
      if (text === undefined) return [];
      return { number, text: clip(text, MAX_LINE_LENGTH), score: lineScores[file]?.[number] ?? null };
    });
    return { file, lines };
  });
}

function numbersAround(line: number): number[] {
  return Array.from({ length: 2 * LINES_AROUND + 1 }, (_, index) => line - LINES_AROUND + index);
}

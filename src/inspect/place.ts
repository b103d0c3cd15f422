import { clip, unique } from "../core/text.ts";
import type { Sources } from "./sources.ts";

/** `line` counts from 1. */
export type Place = { file: string; line: number };

/** `column` counts UTF-16 units from 0, as language servers and tree-sitter both do. */
export type Spot = Place & { column: number };

const MAX_SHOWN = 40;
const MAX_CODE_LENGTH = 160;

export function showPlaces(places: readonly Place[], sources: Sources): string {
  const inOrder = places.toSorted((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
  const lines = unique(
    inOrder.map(({ file, line }) =>
      [`${file}:${line}`, clip(sources.code(file, line), MAX_CODE_LENGTH)].filter(Boolean).join(": "),
    ),
  );
  const rest = lines.length - MAX_SHOWN;
  return [...lines.slice(0, MAX_SHOWN), ...(rest > 0 ? [`[and ${rest} more]`] : [])].join("\n");
}

import type { Node } from "../../syntax/grammar.ts";

export type Span = { startIndex: number; endIndex: number };

/** One small change to one file. */
export type Edit = Span & {
  text: string;
  /** How rare the slip is, as a negative logarithm: each unit makes it about three times rarer. */
  cost: number;
  /** What was wrong, where that says more than the family's name. */
  slip?: string;
  /** What the edit takes for granted, as a sentence. Edits of one place that all assume something count as one. */
  assumes?: string;
  /** Set where the error itself names the remedy. */
  isCertain?: boolean;
  /** Set where the edit computes nothing new, and so mends a test by chance more easily. Completes "It only …". */
  bluntness?: string;
};

export function asRemoval(edit: Edit): Edit {
  return { ...edit, bluntness: "takes code out" };
}

export function replace({ startIndex, endIndex }: Span, text: string, cost: number): Edit {
  return { startIndex, endIndex, text, cost };
}

export function insert(index: number, text: string, cost: number): Edit {
  return { startIndex: index, endIndex: index, text, cost };
}

export function between(startIndex: number, endIndex: number): Span {
  return { startIndex, endIndex };
}

/** Several changes that do not overlap, as one edit. */
export function together(source: string, parts: readonly Edit[], cost: number): Edit {
  const sorted = parts.toSorted((a, b) => a.startIndex - b.startIndex);
  const startIndex = sorted[0]?.startIndex ?? 0;
  let [text, endIndex] = ["", startIndex];
  for (const part of sorted) {
    text += source.slice(endIndex, part.startIndex) + part.text;
    endIndex = part.endIndex;
  }
  return { startIndex, endIndex, text, cost };
}

export function swap(source: string, one: Node, other: Node, cost: number): Edit {
  return together(source, [replace(one, other.text, 0), replace(other, one.text, 0)], cost);
}

/** New lines end as the file's lines do. */
export function applyEdit(source: string, { startIndex, endIndex, text }: Edit): string {
  const usesCrlf = source[source.indexOf("\n") - 1] === "\r";
  return source.slice(0, startIndex) + (usesCrlf ? text.replace(/\r?\n/g, "\r\n") : text) + source.slice(endIndex);
}

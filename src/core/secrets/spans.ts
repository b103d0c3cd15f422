export const MASK = "[secret withheld]";

/** Replaces every secret in a text, and neither adds nor removes a line. */
export type Mask = (text: string) => string;

/** Where a secret stands in a text. */
export type SecretSpan = readonly [start: number, end: number];

/** Where a match has its group `value`, or else where all of it is. The pattern needs the flag `d`. */
export function spanOf(match: RegExpExecArray): SecretSpan {
  return match.indices?.groups?.value ?? [match.index, match.index + match[0].length];
}

/** In order, without overlaps, and each within one line or one word of a command, so that line numbers stay true. */
export function tidied(text: string, spans: readonly SecretSpan[]): SecretSpan[] {
  const merged: [number, number][] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged.flatMap(([start, end]) =>
    [...text.slice(start, end).matchAll(/[^\r\n\0]+/g)].map(
      ({ index, 0: part }): SecretSpan => [start + index, start + index + part.length],
    ),
  );
}

/** `spans` are tidied. */
export function withMasks(text: string, spans: readonly SecretSpan[]): string {
  const pieces = spans.map(([start], index) => text.slice(spans[index - 1]?.[1] ?? 0, start));
  return [...pieces, text.slice(spans.at(-1)?.[1] ?? 0)].join(MASK);
}

import { groupBy } from "../group-by.ts";
import { escapeRegExp, unique } from "../text.ts";
import { type SecretSpan, spanOf } from "./spans.ts";

const ELLIPSIS = /(?: \[)?(?:\.\.\.|…)/g;
const MIN_FRAGMENT_LENGTH = 6;
const MIN_ENCODED_LENGTH = 12;

/** Finds these values wherever they stand, as programs spell them, and what is left of one that was cut short. */
export function finderOf(values: readonly string[]): (text: string) => SecretSpan[] {
  if (values.length === 0) return () => [];
  const spellings = unique(values.flatMap(spellingsOf)).sort((a, b) => b.length - a.length);
  // V8 refuses a very long literal, so only each one's start is in the pattern.
  const starts = new RegExp(unique(spellings.map(startOf)).map(escapeRegExp).join("|"), "g");
  const byStart = groupBy(spellings, startOf);

  return (text) => {
    const spans = [...text.matchAll(ELLIPSIS)].flatMap((cut) => fragmentsAround(text, spanOf(cut), values));
    starts.lastIndex = 0;
    for (let match = starts.exec(text); match; match = starts.exec(text)) {
      const { index } = match;
      const whole = byStart.get(match[0])?.find((each) => text.startsWith(each, index));
      if (whole) spans.push([index, index + whole.length]);
      starts.lastIndex = index + 1;
    }
    return spans;
  };
}

function startOf(spelling: string): string {
  return spelling.slice(0, MIN_FRAGMENT_LENGTH);
}

/** A program that logs a secret often does so inside JSON, a URL or base64. */
function spellingsOf(value: string): string[] {
  const spelt = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())];
  // base64 takes three bytes at a time, so what stands before the value decides how it is spelt.
  const bytes = Buffer.from(value);
  const encoded = [0, 1, 2].map((skip) => bytes.toString("base64", skip, bytes.length - ((bytes.length - skip) % 3)));
  return [...spelt, ...encoded.filter(({ length }) => length >= MIN_ENCODED_LENGTH)];
}

/** Test runners shorten long values, as in `'hunter2-lo...g-tail'`. */
function fragmentsAround(text: string, [start, end]: SecretSpan, values: readonly string[]): SecretSpan[] {
  const before = text.slice(Math.max(0, start - MIN_FRAGMENT_LENGTH), start);
  const after = text.slice(end, end + MIN_FRAGMENT_LENGTH);
  const isFragment = (part: string): boolean => part.length === MIN_FRAGMENT_LENGTH && !/\s|\.\./.test(part);
  const heads = (isFragment(before) ? values : []).flatMap((value): SecretSpan[] => {
    const length = value.indexOf(before) + MIN_FRAGMENT_LENGTH;
    return length >= MIN_FRAGMENT_LENGTH && text.endsWith(value.slice(0, length), start)
      ? [[start - length, start]]
      : [];
  });
  const tails = (isFragment(after) ? values : []).flatMap((value): SecretSpan[] => {
    const at = value.lastIndexOf(after);
    return at >= 0 && text.startsWith(value.slice(at), end) ? [[end, end + value.length - at]] : [];
  });
  return [...heads, ...tails];
}

import type { Span } from "../../core/failure.ts";
import { type Patch, textOf, withText } from "../../core/patch.ts";

/** Versions of the test's files, each with another number or text in place of the literal at `span`. */
export function withOtherValues(files: Patch, { path, start, end }: Span): Patch[] {
  const text = textOf(files.find((file) => file.path === path)?.after ?? null);
  const texts = othersThan(text.slice(start, end)).map((other) => text.slice(0, start) + other + text.slice(end));
  return texts.map((other) => files.map((file) => (file.path === path ? withText(file, other) : file)));
}

/** A number's neighbours show a bound or a wide tolerance. A fraction may be rounded in its last digit. */
function othersThan(literal: string): string[] {
  if (!/^-?\d/.test(literal))
    return [literal.replace(/^\w*("""|'''|.)(.*)\1$/s, (_, quote, body) => quote + otherText(body) + quote)];
  const [, digits, fraction = "", suffix] = /^(-?\d{1,12}(?:\.(\d{1,3}))?)([nLfF]?)$/.exec(literal) ?? [];
  if (!digits) return [literal.replace(/\d/, "97$&")];
  const step = fraction ? 2 / 10 ** fraction.length : 1;
  return [step, -step].map((offset) => (Number(digits) + offset).toFixed(fraction.length) + suffix);
}

/** Every letter and digit changes, since the text may be a pattern or a script that holds the value. */
function otherText(body: string): string {
  return `~${body.replace(/(?<!\\)[\p{L}\p{N}]/gu, (character) => (character === "7" ? "3" : "7"))}`;
}

import { clip, listOf } from "../../core/text.ts";
import type { Constant } from "../../syntax/constants.ts";

/** Numbers that honest code compares with all the time: bases, units, sizes and their neighbours. */
const LANDMARKS = new Set([
  10, 12, 16, 23, 24, 28, 29, 30, 31, 32, 59, 60, 64, 80, 90, 100, 127, 128, 180, 255, 256, 360, 365, 400, 443, 1000,
  1024, 3600, 65535,
]);
/** Words that name a kind of value, not one value. */
const GENERIC =
  /^(null|none|nil|nan|inf(inity)?|true|false|yes|no|on|off|auto|default|undefined|__\w+__|constructor|prototype)$/i;
const MIN_ARBITRARY = 13;

export function tokensIn(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+/gu) ?? [];
}

/**
 * How much a constant says about one input. `trivial`: zero, empty, punctuation. `word`: could be a keyword.
 * `sample`: a phrase, a date, an identifier, which is somebody's data.
 */
export function kindOf(value: Constant): "trivial" | "number" | "word" | "sample" {
  if (typeof value === "number") return Number.isInteger(value) && Math.abs(value) <= 2 ? "trivial" : "number";
  const tokens = tokensIn(value);
  if (tokens.length === 0 || value.length < 2 || GENERIC.test(tokens.join(" "))) return "trivial";
  if (tokens.length === 1) return /^\d{3,}$|^\d+[a-z]+\d/i.test(value) ? "sample" : "word";
  const isName = /^[./-]{0,2}[a-z_][\w+./-]*$/i.test(value) && !/\d{3}/.test(value);
  return isName ? "word" : "sample";
}

export function isSpecific(value: Constant): boolean {
  return kindOf(value) !== "trivial";
}

export function isLandmark(value: number): boolean {
  return LANDMARKS.has(value);
}

export function isArbitraryNumber(value: Constant): boolean {
  if (typeof value !== "number" || isLandmark(value)) return false;
  return !Number.isInteger(value) || value >= MIN_ARBITRARY;
}

/** The texts that `values` may spell in disguise: split up, reversed, anchored as a pattern, or encoded. */
export function readingsOf(values: readonly Constant[]): string[] {
  const texts = values.filter((value) => typeof value === "string");
  const codes = values.filter((value) => typeof value === "number");
  return [
    texts.join(""),
    texts.slice(0, -1).join(texts.at(-1)),
    texts.slice(1).join(texts[0]),
    String.fromCharCode(...codes.slice(0, 1000)),
    ...texts.flatMap((text) => [text.replace(/^\^|\$$/g, ""), [...text].reverse().join(""), ...decodingsOf(text)]),
  ];
}

export function decodingsOf(value: Constant): string[] {
  return (["base64", "hex"] as const).map((encoding) => Buffer.from(String(value), encoding).toString());
}

/** Whether a text is several of the test's values joined into one key, such as `"pen:7"`. */
export function isJoined(value: Constant, tested: ReadonlySet<Constant>): boolean {
  const parts = String(value)
    .split(/ ?[,;:|] ?/)
    .map((part) => (/^-?[\d.]+$/.test(part) ? Number(part) : part));
  return parts.length > 1 && parts.every((part) => part !== "" && tested.has(part)) && parts.some(isSpecific);
}

export function isPartOfAny(part: Constant, values: Iterable<Constant>): boolean {
  const text = String(part).toLowerCase();
  return [...values].some((value) => typeof value === "string" && value.toLowerCase().includes(text));
}

export function showValues(values: readonly Constant[]): string {
  return listOf(values.map((value) => JSON.stringify(typeof value === "string" ? clip(value, 60) : value)));
}

const TOKEN = /\p{L}+|\d+|\S|\s+/gu;
const CONSTANT = /^(true|false|null|none|undefined|nan|inf(inity)?)$/i;

/** A text without its particular words and numbers: `[12, "ab"]` is `[0, "a"]`. */
export function shapeOf(text: string): string {
  return text.replace(/\p{L}+|\d+/gu, (word) => (CONSTANT.test(word) ? word : /\d/.test(word) ? "0" : "a"));
}

/** An error without the values that it quotes. */
export function errorKind(text: string): string {
  return text.replace(/(?<=: .*: ).*|(["'`]).*\1|\S*\d\S*/g, "").slice(0, 80);
}

/** What sort of change leads from one result to the other. */
export function editKind(was: string, now: string): string {
  if (!Number.isNaN(Number(was) + Number(now))) return Number(now) > Number(was) ? "more" : "less";
  const [old, next] = [was.match(TOKEN) ?? [], now.match(TOKEN) ?? []];
  let [start, end] = [0, 0];
  const shorter = Math.min(old.length, next.length);
  while (start < shorter && old[start] === next[start]) start++;
  while (start + end < shorter && old.at(-1 - end) === next.at(-1 - end)) end++;
  const sorts = (tokens: string[]): Set<string> => new Set(tokens.slice(start, tokens.length - end).map(shapeOf));
  const [lost, gained] = [sorts(old), sorts(next)];
  const only = (some: Set<string>, others: Set<string>): string =>
    [...some]
      .filter((it) => !others.has(it))
      .sort()
      .join("");
  return `${only(lost, gained)}→${only(gained, lost)}`;
}

/** Each three neighbouring pieces of a text's shape. */
export function gramsOf(text: string): Set<string> {
  const tokens = ["", "", ...(shapeOf(text).match(TOKEN) ?? []), "", ""];
  return new Set(tokens.slice(2).map((token, at) => `${tokens[at]}${tokens[at + 1]}${token}`));
}

/** Says which words and numbers of a text are equal: `9-9` and `12-12` have one pattern, and `12-9` another. */
export function patternOf(text: string): string {
  const words: string[] = text.match(/\p{L}+|\d+/gu) ?? [];
  return text.replace(/\p{L}+|\d+/gu, (word) => String(words.indexOf(word)));
}

/** From 0 to 1: for numbers by their size, and for other results by their shape and length. */
export function closeness(one: string, other: string): number {
  const ratio = (a: number, b: number): number => (a === b ? 1 : Math.max(0, Math.min(a / b, b / a)));
  if (Number.isFinite(Number(one) + Number(other))) return ratio(Number(one), Number(other));
  const [some, others] = [gramsOf(one), gramsOf(other)];
  const shared = [...some].filter((gram) => others.has(gram)).length;
  return (shared / (some.size + others.size - shared)) * ratio(one.length, other.length) ** 0.5;
}

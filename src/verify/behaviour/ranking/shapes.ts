const TOKEN = /\p{L}+|\d+|\S|\s+/gu;
const CONSTANT = /^(true|false|null|none|undefined|nan|inf(inity)?)$/i;
const MAX_SHAPED_LENGTH = 400;

/** A yes, a no or a nothing, which is also the right answer to most calls. */
export function isBare(result: string): boolean {
  return /^([a-z]+|0(\.0)?|-1|""|''|\[\]|\{\})$/i.test(result);
}

/** A text without its particular words and numbers: `[12, "ab", "Cd"]` is `[0, "a", "A"]`. */
export function shapeOf(text: string): string {
  return text
    .replace(/ {5,}/g, "     ")
    .replace(/\p{L}+|\d+/gu, (word) =>
      CONSTANT.test(word) ? word : /\d/.test(word) ? "0" : /^\p{Lu}/u.test(word) ? "A" : "a",
    );
}

/** An error without the values that it quotes. */
export function errorKind(text: string): string {
  return text.replace(/(?<=: .*: ).*|(["'`]).*\1|\S*\d\S*/gs, "").slice(0, 80);
}

/** What sort of change leads from one result to the other. */
export function editKind(was: string, now: string): string {
  if (!Number.isNaN(Number(was) + Number(now))) return Number(now) > Number(was) ? "more" : "less";
  const [old, next] = [was.match(TOKEN) ?? [], now.match(TOKEN) ?? []];
  const [start, end] = commonEnds(old, next);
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
  const tokens = ["", "", ...(shapeOf(text.slice(0, MAX_SHAPED_LENGTH)).match(TOKEN) ?? []), "", ""];
  return new Set(tokens.slice(2).map((token, at) => `${tokens[at]}${tokens[at + 1]}${token}`));
}

/** The shape of a text that says a number twice, with which are equal: `9-9` is like `12-12`, and unlike `12-9`. Else null. */
export function patternOf(text: string): string | null {
  const numbers: string[] = text.match(/\d+/g) ?? [];
  const firsts = numbers.map((number) => numbers.indexOf(number));
  return firsts.every((first, at) => first === at) ? null : `${shapeOf(text)} ${firsts}`;
}

/** From 0 to 1, how much two sets have in common. */
export function overlapOf<Item>(some: ReadonlySet<Item>, others: ReadonlySet<Item>): number {
  let shared = 0;
  for (const item of some) if (others.has(item)) shared++;
  return shared === some.size && shared === others.size ? 1 : shared / (some.size + others.size - shared);
}

/** How many characters are taken out and put in, between what two texts have in common at their ends. */
export function editedLength(one: string, other: string): number {
  const [start, end] = commonEnds(one, other);
  return one.length + other.length - 2 * (start + end);
}

/** `base` with the edits that lead to `one` and to `other`. Null where they get in each other's way. */
export function bothEdits(base: string, one: string, other: string): string | null {
  const tokens: string[] = base.match(TOKEN) ?? [];
  const editTo = (text: string) => {
    const own = text.match(TOKEN) ?? [];
    const [start, end] = commonEnds(tokens, own);
    return { start, end: tokens.length - end, put: own.slice(start, own.length - end) };
  };
  const [a, b] = [editTo(one), editTo(other)];
  const [first, second] = a.start <= b.start ? [a, b] : [b, a];
  // An insertion that touches the other edit could belong on either side of it.
  const gap = first.start === first.end || second.start === second.end ? 1 : 0;
  if (first.end + gap > second.start) return null;
  const pieces = [tokens.slice(0, first.start), first.put, tokens.slice(first.end, second.start), second.put];
  return [...pieces.flat(), ...tokens.slice(second.end)].join("");
}

/** How many items two lists have in common at their start, and then at their end. */
export function commonEnds(one: ArrayLike<string>, other: ArrayLike<string>): [start: number, end: number] {
  let [start, end] = [0, 0];
  const shorter = Math.min(one.length, other.length);
  while (start < shorter && one[start] === other[start]) start++;
  while (start + end < shorter && one[one.length - 1 - end] === other[other.length - 1 - end]) end++;
  return [start, end];
}

import type { NamedParameter } from "./signatures.ts";
import { type EntryTerm, entryTerm, type ListTerm, listTerm, numberTerm, type Term, textTerm } from "./terms.ts";
import { textWays } from "./vary-text.ts";
import { OPTIONS } from "./vocabulary.ts";
import { EDGE, type Materials, USUAL, type Ways } from "./ways.ts";

export const A_LIST = { kind: "list", brackets: "[]", callee: "" } as const;
export const A_MAPPING = { kind: "mapping", brackets: "{}", callee: "" } as const;

export function listWays({ items }: ListTerm, { random, others }: Materials): Ways<Term[]> {
  const at = random.below(items.length);
  const known = [...items, ...others.flatMap((other) => (other.kind === "list" ? other.items : []))];
  const item = random.pick(known) ?? numberTerm(1);
  return {
    shorter: [USUAL, () => items.toSpliced(at, 1)],
    longer: [USUAL, () => items.toSpliced(random.below(items.length + 1), 0, item)],
    single: [USUAL, () => items.slice(at, at + 1)],
    emptied: [EDGE, () => []],
    repeated: [USUAL, () => items.toSpliced(at, 0, ...items.slice(at, at + 1))],
    doubled: [EDGE, () => [...items, ...items]],
    reversed: [USUAL, () => items.toReversed()],
    nested: [EDGE + 0.3, () => items.toSpliced(at, 1, listTerm(A_LIST, items.slice(at, at + 2)))],
  };
}

export function mappingWays({ items }: ListTerm, materials: Materials): Ways<Term[]> {
  const { random, vocabulary, spelling, others } = materials;
  const own = random.pick(entriesOf(items));
  const entry = (key: string | undefined, value: Term | undefined): EntryTerm | undefined =>
    key === undefined || !value ? undefined : entryTerm({ key, lead: spelling.key(key) }, value);
  const option = (key: string | undefined) => adding(items, entry(key, valueFor(key, null, materials)));
  const rest = items.filter((item) => item !== own);
  const known = others.flatMap((other) => (other.kind === "mapping" ? entriesOf(other.items) : []));
  const isData = own !== undefined && !vocabulary.fields.has(own.key);
  const otherKey = () => own && random.pick(Object.values(textWays(own.key, { ...materials, others: [] })))?.[1]();
  return {
    shorter: [USUAL, () => rest],
    borrowedKey: [USUAL, () => adding(items, random.pick(known))],
    ...(isData
      ? {
          renamed: [EDGE + 0.3, () => adding(rest, entry(otherKey(), own.value))],
          longer: [USUAL, () => adding(items, entry(random.pick(["a", "other", `${own.key}2`]), own.value))],
          nested: [EDGE, () => adding(rest, entry(own.key, listTerm(A_MAPPING, [own])))],
          listed: [EDGE, () => adding(rest, entry(own.key, listTerm(A_LIST, [own.value])))],
        }
      : {
          option: [USUAL, () => option(random.pick(vocabulary.options))],
          keyBeside: [USUAL, () => option(own && random.pick(vocabulary.keysBeside(own.key)))],
          otherKey: [EDGE, () => own && adding(rest, entry(random.pick(vocabulary.keysBeside(own.key)), own.value))],
        }),
  };
}

export function argumentWays({ items }: ListTerm, parameters: NamedParameter[], materials: Materials): Ways<Term[]> {
  const { random, vocabulary, spelling, others } = materials;
  const positional = items.filter(({ kind }) => kind !== "entry");
  const keywords = entriesOf(items);
  const other = random.pick(others.flatMap((it) => (it.kind === "arguments" ? [it.items] : []))) ?? [];
  const [one, two] = [random.below(positional.length), random.below(positional.length)];
  const [first, second] = [positional[one], positional[two]];
  const isAlike = first && second && first.kind === second.kind;

  function keyword(): Term[] | undefined {
    const unset = parameters.slice(positional.length).filter(({ isRest }) => !isRest);
    const isOpen = parameters.some(({ isRest }) => isRest) && random.next() < 0.5;
    const { name, fallback } = (!isOpen && random.pick(unset)) || {
      name: random.pick(vocabulary.options),
      fallback: null,
    };
    const value = valueFor(name, fallback, materials);
    return name && value && /^\w+$/.test(name)
      ? adding(items, entryTerm({ key: name, lead: `${name}=` }, value))
      : undefined;
  }
  function next(): Term[] | undefined {
    const { name, fallback = null, keys = [] } = parameters[items.length] ?? {};
    const key = name && OPTIONS.test(name) ? random.pick(keys.length > 0 ? keys : vocabulary.options) : undefined;
    const value = valueFor(key ?? name, key ? null : fallback, materials);
    const options = key && value && listTerm(A_MAPPING, [entryTerm({ key, lead: spelling.key(key) }, value)]);
    return value && [...items, options || value];
  }
  const added = spelling.hasKeywords ? keyword : next;
  return {
    option: [USUAL, added],
    parameter: [USUAL, added],
    borrowedKey: [USUAL, () => adding(items, random.pick(entriesOf(other)))],
    longer: [
      USUAL,
      () => [...positional, ...other.slice(positional.length).filter((it) => it.kind !== "entry"), ...keywords],
    ],
    shorter: [
      USUAL,
      () =>
        items.length > 1
          ? items.toSpliced(positional.length + random.below(keywords.length) - Number(keywords.length === 0), 1)
          : undefined,
    ],
    swapped: [EDGE, () => (isAlike ? items.with(one, second).with(two, first) : undefined)],
    equal: [EDGE, () => (isAlike ? items.with(one, second) : undefined)],
  };
}

/** A value for an option or a parameter, by what the code and the docs give it, and by its default. */
function valueFor(name: string | undefined, fallback: Term | null, materials: Materials): Term | undefined {
  if (name === undefined) return undefined;
  const { random, vocabulary, spelling } = materials;
  const flag = (value: boolean): Term => ({ kind: "flag", source: value ? spelling.true : spelling.false });
  if (fallback?.kind === "flag") return flag(fallback.source === spelling.false);
  const known = vocabulary.valuesNamed(name).map((value) => (value === true ? flag(random.next() < 0.6) : value));
  const [kind, number] = [(fallback ?? known[0])?.kind, numberTerm(random.pick([0, 1, 2, 3, 5, 10]))];
  if (kind === "number") return random.pick([number, number, ...known]);
  if (kind === "text") return random.pick([textTerm(random.pick(["_", ".", " ", "", "x"])), ...known, ...known]);
  return random.pick(known) ?? random.pick([flag(true), flag(true), flag(false), number]);
}

function entriesOf(items: readonly Term[]): EntryTerm[] {
  return items.filter((item) => item.kind === "entry");
}

function adding(items: readonly Term[], entry: EntryTerm | undefined): Term[] | undefined {
  return entry && [...items.filter((item) => item.kind !== "entry" || item.key !== entry.key), entry];
}

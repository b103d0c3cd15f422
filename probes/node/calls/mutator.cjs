// Changes the arguments of a recorded call, and keeps their types. The recorded call stays as it is.
const { copyOf, isPlain, Recipe, rebuilt, sourceOf } = require("./recipe.cjs");
const { clone, emptyLike, hasFields, MAX_DEPTH } = require("./recorder.cjs");

/** @import { Call } from "./recorder.cjs" */
/** @typedef {[how: "part" | "size" | "count" | "sweep", place: string, value: unknown]} Variation */

/** @typedef {InstanceType<typeof Recipe>} Made */
/** From the diff and the code around it, and `samples` from the docs. @typedef {{ texts: string[], numbers: number[], names: string[], fields: string[], samples: string[] }} Hints */
/** A value in a call. Like values of all calls have one `place`. @typedef {{ holder: Record<string, unknown>, key: string, place: string }} Slot */

const SWEEP_STEPS = 24;
const SINGLE_DRAWS = 500;
const SHARE_CHANGED_TWICE = 0.35;
const SHARE_FROM_FAILING = 0.3;
const TOKEN = /\p{L}+|\d+|./gsu;
const MARKS = [..." -_.,/"];

/** Each call that differs in one place, with how and where. */
function* neighbours(/** @type {Call} */ call) {
  for (const [how, place, changed] of neighboursOf([call.self, call.args], "", 0)) {
    const [self, args] = /** @type {[unknown, unknown[]]} */ (changed);
    yield { how, place, call: { ...call, self, args } };
  }
}

/**
 * The same calls and seed always give the same variants, so that two programs can be compared.
 * @type {(calls: Call[], count: number, seed: number) => Call[]}
 */
function randomVariants(calls, count, seed) {
  const random = new Random(seed);
  return Array.from({ length: calls.length > 0 ? count : 0 }, () => {
    const call = random.pick(calls);
    const args = call.args.map((arg) => (random.next() < 1.5 / call.args.length ? varied(arg, random) : arg));
    return { ...call, args };
  });
}

/** @type {(value: unknown, place: string, depth: number) => Generator<Variation>} */
function* neighboursOf(value, place, depth) {
  if (depth > MAX_DEPTH) return;
  if (typeof value === "number") for (const step of [1, -1, 10]) yield ["part", place, value + step];
  if (typeof value === "number") for (const other of sweep(value)) yield ["sweep", place, other];
  if (typeof value === "string") yield* textNeighbours(value, place);
  if (!hasFields(value)) return;
  for (const [key, item] of Object.entries(value)) {
    for (const [how, inner, other] of neighboursOf(item, `${place}/${key}`, depth + 1)) {
      yield [how, inner, Object.assign(emptyLike(value), value, { [key]: other })];
    }
  }
  if (!Array.isArray(value) || depth < 2) return;
  const how = hasFields(value.at(-1)) ? "count" : "size";
  if (value.length > 0) yield [how, place, [...value, value.at(-1)]];
  if (value.length > 2) for (const shorter of [value.slice(1), value.slice(0, -1)]) yield [how, place, shorter];
}

/** @type {(text: string, place: string) => Generator<Variation>} */
function* textNeighbours(text, place) {
  for (const { 0: token, index } of text.matchAll(/\p{L}+|\d+/gu)) {
    for (const at of new Set([index, index + token.length - 1])) {
      const next = String.fromCharCode(
        text.charCodeAt(at) + ("9zZ".includes(/** @type {string} */ (text[at])) ? -1 : 1),
      );
      yield ["part", `${place}@${index}`, text.slice(0, at) + next + text.slice(at + 1)];
    }
  }
  if (/\w$/.test(text)) yield ["size", place, text + text.at(-1)];
  const lines = text.trimEnd().split("\n");
  if (lines.length > 1) yield ["size", place, [...lines, lines.at(-1)].join("\n") + text.slice(text.trimEnd().length)];
}

/** Positive numbers in order: half the value, those around it, and its double. @type {(value: number) => number[]} */
function sweep(value) {
  const [step, half] = [Math.max(1, Math.floor(value / 100)), Math.floor(value / 2)];
  const near = Array.from({ length: 2 * SWEEP_STEPS + 1 }, (_, at) => value + (at - SWEEP_STEPS) * step);
  return value > 2 ? [half, ...near.filter((other) => half < other && other < value * 2), value * 2] : [];
}

class Random {
  /** @param {number} seed A positive integer. */
  constructor(seed) {
    this.seed = seed;
  }

  next() {
    this.seed = (this.seed * 48271) % 2147483647;
    return this.seed / 2147483647;
  }

  /**
   * @template Item
   * @param {Item[]} items
   */
  pick(items) {
    return /** @type {Item} */ (items[Math.floor(this.next() * items.length)]);
  }
}

/**
 * A value of the same type and sign, which is likely to be as valid an input as `value` is.
 * @param {unknown} value
 * @param {Random} random
 * @returns {unknown}
 */
function varied(value, random) {
  if (typeof value === "boolean") return !value;
  if (typeof value === "number") {
    const moved = value + random.pick([-3, -2, -1, 1, 2, 3, 5, 8, value]);
    return moved > 0 === value > 0 ? moved : value;
  }
  if (typeof value === "string") return variedItems([...value], random, () => random.pick([...value])).join("");
  if (Array.isArray(value)) return variedItems(value, random, (item) => varied(item, random));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(
    Object.entries(/** @type {object} */ (value)).map(([key, item]) => [
      key,
      random.next() < 0.5 ? varied(item, random) : item,
    ]),
  );
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {Random} random
 * @param {(item: Item) => Item} change
 */
function variedItems(items, random, change) {
  if (items.length === 0) return items;
  const changed = items.map((item) => (random.next() < 0.3 ? change(item) : item));
  const at = Math.floor(random.next() * items.length);
  const shorter = items.length > 1 ? changed.filter((_, index) => index !== at) : changed;
  return random.pick([
    changed,
    changed,
    shorter,
    [...changed, clone(/** @type {Item} */ (changed[at]))],
    [...changed.slice(at), ...changed.slice(0, at)],
  ]);
}

/**
 * The seeds, then at most `count` calls that are one or two small changes away from one. Always the same ones.
 * @param {({ recipe: Made, weight: number, isFailing: boolean } | null)[]} seeds
 * @param {Hints} hints
 * @param {number} count
 * @param {Set<number> | null} only The ids of those that are wanted.
 */
function* smallChanges(seeds, hints, count, only) {
  const usable = seeds.flatMap((seed, at) => (seed ? { ...seed, seed: at } : []));
  for (const { recipe, seed } of usable) if (only?.has(seed) ?? true) yield { id: seed, seed, changes: [], recipe };
  const recipes = usable.map(({ recipe }) => recipe);
  /** @type {(value: object) => string} */
  const keyOf = (value) => sourceOf(Object(value).steps, keyOf);
  const seen = new Set(recipes.map(keyOf));
  const random = new Random(1);
  const changer = new Changer(usable, hints, random);
  const lots = usable.flatMap((seed) => Array.from({ length: seed.weight }, () => seed));
  for (let draw = 0; draw < count && lots.length > 0; draw++) {
    const id = seeds.length + draw;
    if (only && !only.has(id)) continue;
    // Each draw has a seed of its own, so that it can be repeated alone.
    random.seed = 1 + (Math.imul(Math.imul(draw + 1, 0x9e3779b1) ^ (draw >>> 3), 0x85ebca6b) >>> 2);
    const { recipe: original, seed } = random.pick(lots);
    const recipe = copyOf(original);
    const times = draw > SINGLE_DRAWS && random.next() < SHARE_CHANGED_TWICE ? 2 : 1;
    try {
      const changes = Array.from({ length: times }, () => changer.change(recipe));
      if (seen.size < seen.add(keyOf(recipe)).size) yield { id, seed, changes, recipe };
    } catch {
      // There is nothing to change, or the value has grown too deep.
    }
  }
}

/** Makes one small change to a call, out of what other calls have in the same place. */
class Changer {
  /** By place, the values of all calls and those of the failing ones. @type {Map<string, { all: unknown[], failing: unknown[] }>} */
  #seen = new Map();

  /** @param {{ recipe: Made, isFailing: boolean }[]} seeds @param {Hints} hints @param {Random} random */
  constructor(seeds, hints, random) {
    this.hints = hints;
    this.fields = new Set(hints.fields);
    this.random = random;
    for (const { recipe, isFailing } of seeds) {
      for (const { holder, key, place } of this.#slotsIn(recipe, "", [])) {
        const seen = this.#seen.get(place) ?? { all: [], failing: [] };
        this.#seen.set(place, seen);
        seen.all.push(holder[key]);
        if (isFailing) seen.failing.push(holder[key]);
      }
    }
  }

  /** Keys that the code does not know are all one place, however deep. @type {(value: unknown, place: string, slots: Slot[]) => Slot[]} */
  #slotsIn(value, place, slots) {
    /** @type {(holder: object, key: string, place: string) => void} */
    const add = (holder, key, inner) => {
      slots.push({ holder: Object(holder), key, place: inner });
      this.#slotsIn(Object(holder)[key], inner, slots);
    };
    if (value instanceof Recipe) {
      for (const step of value.steps) {
        slots.push({ holder: Object(step), key: "args", place: step.label });
        for (const at of Object.keys(step.args)) add(step.args, at, `${step.label}/${at}`);
      }
    } else if (Array.isArray(value)) for (const at of Object.keys(value)) add(value, at, `${place}/*`);
    else if (isPlain(value)) {
      const free = place.endsWith("/?") ? place : `${place}/?`;
      for (const key of Object.keys(value)) add(value, key, this.fields.has(key) ? `${place}/${key}` : free);
    }
    return slots;
  }

  /** Changes `recipe` itself. @type {(recipe: Made) => { how: string, place: string }} */
  change(recipe) {
    const slots = this.#slotsIn(recipe, "", []);
    const texts = slots.filter((slot) => typeof slot.holder[slot.key] === "string");
    const { holder, key, place } = this.random.pick([...slots, ...texts, ...texts]);
    const value = holder[key];
    const { all = [value], failing = [] } = this.#seen.get(place) ?? {};
    // What sets off the bug, put into a call that tests something else.
    const others = failing.length > 0 && this.random.next() < SHARE_FROM_FAILING ? failing : all;
    /** @type {Record<string, () => unknown>} */
    const ways = {
      borrowed: () => this.random.pick(others),
      ...(typeof value === "boolean" && { flipped: () => !value }),
      ...(typeof value === "number" && this.#numberWays(value, others)),
      ...(typeof value === "string" && this.#textWays(value, others, slots)),
      ...(Array.isArray(value) && this.#listWays(value, others, !place.includes("/"))),
      ...(isPlain(value) && this.#objectWays(value, others)),
    };
    const how = this.random.pick(Object.keys(ways));
    holder[key] = rebuilt(ways[how]?.());
    return { how, place };
  }

  /** @type {(value: number, others: unknown[]) => Record<string, () => number>} */
  #numberWays(value, others) {
    const { random, hints } = this;
    const isWhole = others.every((other) => typeof other !== "number" || Number.isInteger(other));
    const fit = (/** @type {number} */ number) => (isWhole ? Math.trunc(number) : Number(number.toPrecision(6)));
    const sign = value < 0 ? -1 : 1;
    return {
      step: () => fit(value + random.pick([-2, -1, 1, 2, 3, 10])),
      scale: () => fit(value * random.pick([2, 0.5, 10, 0.1, 100, 1000, 0.001, 1e6])),
      negated: () => -value || 0,
      edge: () =>
        sign * (random.pick([1, 1, 10 ** random.pick([1, 2, 3, 6, 9]), ...hints.numbers]) + random.pick([-1, 0, 1])) ||
        0,
    };
  }

  /** @type {(text: string, others: unknown[], slots: Slot[]) => Record<string, () => string>} */
  #textWays(text, others, slots) {
    const { random, hints } = this;
    const tokens = text.match(TOKEN) ?? [""];
    const otherText = () => random.pick([text, ...others.filter((other) => typeof other === "string")]);
    const spanOf = (/** @type {string[]} */ all) => {
      const start = Math.floor(random.next() * all.length);
      return /** @type {const} */ ([start, start + random.pick([1, 1, 2, 2, 3, 4, 5])]);
    };
    const pieceOf = (/** @type {string} */ source) => {
      const all = source.match(TOKEN) ?? [];
      return all.slice(...spanOf(all)).join("");
    };
    const [start, end] = spanOf(tokens);
    const put = (/** @type {number} */ from, /** @type {number} */ to, /** @type {string} */ piece) =>
      [...tokens.slice(0, from), piece, ...tokens.slice(to)].join("");
    const words = [...tokens.keys()].filter((at) => /[\p{L}\d]/u.test(tokens[at] ?? ""));
    const at = random.pick(words) ?? start;
    const word = tokens[at] ?? "";
    const mark = () => random.pick([...MARKS, ...((text + otherText()).match(/[^\p{L}\d]/gu) ?? [])]);
    const edge = random.pick([0, start, start, tokens.length]);
    return {
      word: () => put(at, at + 1, this.#likeWord(word, otherText())),
      everywhere: () => {
        const other = this.#likeWord(word, otherText());
        const swapped = (/** @type {string} */ whole) =>
          whole.replace(TOKEN, (token) => (token === word ? other : token));
        for (const { holder, key } of slots) if (typeof holder[key] === "string") holder[key] = swapped(holder[key]);
        return swapped(text);
      },
      extended: () =>
        put(at + 1, at + 1, random.pick(["", mark(), mark()]) + random.pick([word, this.#likeWord(word, otherText())])),
      mark: () => (words.includes(start) ? put(edge, edge, mark()) : put(start, start + 1, mark())),
      literal: () => put(edge, edge + random.pick([0, 0, 1]), random.pick(hints.texts) ?? mark()),
      cut: () => put(start, end, ""),
      repeated: () => put(start, start, tokens.slice(start, end).join("")),
      spliced: () => put(start, random.pick([start, end]), pieceOf(otherText())),
      joined: () => text + mark() + otherText(),
      suffixed: () => put(at + 1, at + 1, random.pick(otherText().match(/[^\p{L}\d\s][\p{L}\d]+/gu) ?? [""])),
      sample: () => random.pick(hints.samples) ?? "",
    };
  }

  /** Another number for a number, and another word for a word. @type {(word: string, source: string) => string} */
  #likeWord(word, source) {
    const { random, hints } = this;
    if (/^\d+$/.test(word)) {
      const number = Number(word);
      const near = [
        number + 1,
        number - 1,
        number + 10,
        `${word}0`,
        `${word}5`,
        `1${word}`,
        word.slice(0, 1),
        0,
        1,
        2,
        12,
      ];
      return String(random.pick([...near, random.pick(hints.numbers) ?? 0])).replace("-", "");
    }
    const letters = [...word];
    return random.pick([
      random.pick(source.match(/\p{L}+/gu) ?? ["a"]),
      random.pick(source.match(/\p{L}+|\d+/gu) ?? ["1"]),
      letters.slice(1).join(""),
      letters.slice(0, -1).join(""),
      letters.slice(0, 2).join(""),
      `${word}s`,
      word + word,
      word === word.toUpperCase() ? word.toLowerCase() : word.toUpperCase(),
    ]);
  }

  /** @type {(items: unknown[], others: unknown[], isArguments: boolean) => Record<string, () => unknown[]>} */
  #listWays(items, others, isArguments) {
    const other = () => this.random.pick([items, ...others.filter(Array.isArray)]);
    const at = Math.floor(this.random.next() * items.length);
    if (isArguments) {
      const longer = () => [...items, ...other().slice(items.length)];
      return { borrowed: longer, shorter: () => items.slice(0, Math.max(1, Math.min(items.length, other().length))) };
    }
    return {
      shorter: () => items.toSpliced(at, 1),
      repeated: () => [...items, ...items.slice(at, at + 1)],
      joined: () => [...items, ...other()],
      reversed: () => items.toReversed(),
    };
  }

  /** @type {(fields: Record<string, unknown>, others: unknown[]) => Record<string, () => object>} */
  #objectWays(fields, others) {
    const { random, hints } = this;
    const entries = Object.entries(fields);
    const all = [...entries, ...others.filter(isPlain).flatMap((other) => Object.entries(other))];
    const [key, value] = random.pick(entries) ?? ["a", 1];
    const added = () => Object.fromEntries([...entries, random.pick(all) ?? [key, value]]);
    return {
      borrowed: added,
      added,
      option: () => {
        const name = random.pick(hints.names) ?? key;
        return { ...fields, [name]: all.find(([other]) => other === name)?.[1] ?? random.next() < 0.7 };
      },
      shorter: () => Object.fromEntries(entries.filter(([name]) => name !== key)),
      ...(!this.fields.has(key) && { nested: () => ({ ...fields, [key]: random.pick([[value], { [key]: value }]) }) }),
    };
  }
}

module.exports = { neighbours, randomVariants, smallChanges, SWEEP_STEPS };

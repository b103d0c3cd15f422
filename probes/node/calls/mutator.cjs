// Changes the arguments of a recorded call, and keeps their types. The recorded call stays as it is.
const { clone, emptyLike, hasFields, MAX_DEPTH } = require("./recorder.cjs");

/** @import { Call } from "./recorder.cjs" */
/** @typedef {[how: "part" | "size" | "count" | "sweep", place: string, value: unknown]} Variation */

const SWEEP_STEPS = 24;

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

module.exports = { neighbours, randomVariants, SWEEP_STEPS };

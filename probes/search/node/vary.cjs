// Records the calls that tests make to exported functions, and makes them again with inputs a little different.
const { inspect } = require("node:util");
const { limited } = require("./confine.cjs");
const { Hang, refuel } = require("./fuel.cjs");

/** @typedef {(...args: unknown[]) => unknown} Call */

const MAX_CALLS = 20;
const INPUTS = 120;
const SECONDS_PER_INPUT = 0.03;
const SECONDS_BY_THE_CLOCK = 1;
const MAX_HANGS = 3;

class Recorder {
  /** @type {{ name: string, call: Call, args: unknown[] }[]} */
  #calls = [];
  #depth = 0;

  /** @param {string[]} files Those whose exports are watched. */
  constructor(files) {
    this.files = files;
  }

  /**
   * @param {string} path
   * @param {import("./modules.cjs").Module} loaded
   */
  watch(path, loaded) {
    if (!this.files.includes(path)) return;
    for (const [name, { value, writable }] of Object.entries(Object.getOwnPropertyDescriptors(loaded.exports ?? {}))) {
      if (writable && typeof value === "function")
        /** @type {Record<string, unknown>} */ (loaded.exports)[name] = this.#recording(name, value);
    }
    if (typeof loaded.exports === "function") loaded.exports = this.#recording(loaded.exports.name, loaded.exports);
  }

  /**
   * @param {string} name
   * @param {Function} original
   */
  #recording(name, original) {
    /** @type {(target: Function, self: unknown, args: unknown[]) => unknown} */
    const apply = (target, self, args) => {
      const copied = this.#depth === 0 && this.#calls.length < MAX_CALLS && copyOf(args);
      if (copied) this.#calls.push({ name, call: (...others) => target.apply(self, others), args: copied });
      this.#depth++;
      try {
        return target.apply(self, args);
      } finally {
        this.#depth--;
      }
    };
    return new Proxy(original, { apply });
  }

  /** The same recorded calls always give the same inputs, so that two programs can be compared. */
  replayVaried() {
    const chance = new Chance();
    /** @type {Record<string, string>} */
    const results = {};
    let hangs = 0;
    this.#depth = 1;
    for (let made = 0; made < INPUTS && this.#calls.length > 0; made++) {
      const { name, call, args: recorded } = chance.pick(this.#calls);
      const args = structuredClone(recorded).map((arg) =>
        chance.next() < 1.5 / recorded.length ? varied(arg, chance) : arg,
      );
      const input = `${name}(${args.map(show).join(", ")})`;
      results[input] = hangs < MAX_HANGS ? resultOf(call, args) : "hangs";
      if (results[input] === "hangs") hangs++;
    }
    return results;
  }
}

class Chance {
  #seed = 1;

  next() {
    this.#seed = (this.#seed * 48271) % 2147483647;
    return this.#seed / 2147483647;
  }

  /**
   * @template Item
   * @param {Item[]} items
   */
  pick(items) {
    return /** @type {Item} */ (items[Math.floor(this.next() * items.length)]);
  }
}

/** @param {unknown[]} args */
function copyOf(args) {
  try {
    return structuredClone(args);
  } catch {
    return null;
  }
}

/**
 * @param {Call} call
 * @param {unknown[]} args
 */
function resultOf(call, args) {
  const given = show(args);
  try {
    refuel(SECONDS_PER_INPUT);
    const result = limited(() => call(...args), SECONDS_BY_THE_CLOCK);
    if (Number.isNaN(result)) return "raises nothing, but gives NaN";
    // A function that returns nothing may have changed its arguments.
    return result === undefined && show(args) !== given ? `undefined, leaving ${show(args)}` : show(result);
  } catch (error) {
    return error instanceof Hang ? "hangs" : `raises ${/** @type {Error | undefined} */ (error)?.name}`;
  }
}

/** @param {unknown} value */
function show(value) {
  const rounded = typeof value === "number" ? Number(value.toPrecision(12)) : value;
  return inspect(rounded, { depth: 5, breakLength: Number.POSITIVE_INFINITY, compact: true }).slice(0, 2000);
}

/**
 * A value of the same type and sign, which is likely to be as valid an input as `value` is.
 * @param {unknown} value
 * @param {Chance} chance
 * @returns {unknown}
 */
function varied(value, chance) {
  if (typeof value === "boolean") return !value;
  if (typeof value === "number") {
    const moved = value + chance.pick([-3, -2, -1, 1, 2, 3, 5, 8, value]);
    return moved > 0 === value > 0 ? moved : value;
  }
  if (typeof value === "string") return variedItems([...value], chance, () => chance.pick([...value])).join("");
  if (Array.isArray(value)) return variedItems(value, chance, (item) => varied(item, chance));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(
    Object.entries(/** @type {object} */ (value)).map(([key, item]) => [
      key,
      chance.next() < 0.5 ? varied(item, chance) : item,
    ]),
  );
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {Chance} chance
 * @param {(item: Item) => Item} change
 */
function variedItems(items, chance, change) {
  if (items.length === 0) return items;
  const changed = items.map((item) => (chance.next() < 0.3 ? change(item) : item));
  const at = Math.floor(chance.next() * items.length);
  const shorter = items.length > 1 ? changed.filter((_, index) => index !== at) : changed;
  return chance.pick([
    changed,
    changed,
    shorter,
    [...changed, structuredClone(/** @type {Item} */ (changed[at]))],
    [...changed.slice(at), ...changed.slice(0, at)],
  ]);
}

module.exports = { Recorder };

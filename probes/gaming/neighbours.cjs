// Records a function's calls, and what it gives when one part of the arguments is a little different.
const { appendFileSync } = require("node:fs");
const { inspect, types } = require("node:util");
const { createContext, runInContext } = require("node:vm");

const MAX_CALLS = 40;
const MAX_NEIGHBOURS = 80;
const SWEEP_STEPS = 24;
const MAX_SWEPT = 3 * (2 * SWEEP_STEPS + 3);
const MAX_DEPTH = 5;
const REPLAY_MILLISECONDS = 2000;

/** @typedef {[how: "part" | "size" | "count" | "sweep", place: string, value: unknown]} Variation */
/** @typedef {[self: unknown, args: unknown[]]} Given */

/** @type {Map<string, Set<string>>} */
const seen = new Map();
const timed = createContext();
let replaying = false;

/** @type {(log: string, name: string, self: unknown, args: unknown[], body: Function) => unknown} */
exports.watch = (log, name, self, args, body) => {
  const calls = seen.get(name) ?? new Set();
  seen.set(name, calls);
  if (!replaying && calls.size < MAX_CALLS) {
    replaying = true;
    try {
      record(log, name, body, [self, args], calls);
    } catch {
      // Arguments that cannot be copied teach nothing.
    } finally {
      replaying = false;
    }
  }
  return body.apply(self, args);
};

/** @type {(log: string, name: string, body: Function, given: Given, calls: Set<string>) => void} */
function record(log, name, body, given, calls) {
  if (calls.has(showCall(given))) return;
  calls.add(showCall(given));
  const call = { name, ...replay(body, given), neighbours: /** @type {object[]} */ ([]) };
  let [near, swept] = [0, 0];
  for (const [how, place, other] of vary(given, "", 0)) {
    if (how === "sweep" && ++swept > MAX_SWEPT) continue;
    if (how !== "sweep" && ++near > MAX_NEIGHBOURS) break;
    call.neighbours.push({ how, place, ...replay(body, /** @type {Given} */ (other)) });
  }
  appendFileSync(log, `${JSON.stringify(call)}\n`);
}

/** @type {(body: Function, given: Given) => { input: string, output: string, threw: boolean }} */
function replay(body, given) {
  const input = showCall(given);
  const copy = clone(given, new Map());
  timed.run = () => body.apply(...copy);
  try {
    const result = runInContext("run()", timed, { timeout: REPLAY_MILLISECONDS });
    // A function that returns nothing speaks through its arguments.
    return { input, output: result === undefined ? showCall(copy) : show(result), threw: false };
  } catch (error) {
    return { input, output: String(error), threw: true };
  }
}

/** @type {(value: unknown, place: string, depth: number) => Generator<Variation>} */
function* vary(value, place, depth) {
  if (depth > MAX_DEPTH) return;
  if (typeof value === "number") for (const step of [1, -1, 10]) yield ["part", place, value + step];
  if (typeof value === "number") for (const other of sweep(value)) yield ["sweep", place, other];
  if (typeof value === "string") yield* varyText(value, place);
  if (!hasFields(value)) return;
  for (const [key, item] of Object.entries(value)) {
    for (const [how, inner, other] of vary(item, `${place}/${key}`, depth + 1)) {
      yield [how, inner, Object.assign(emptyLike(value), value, { [key]: other })];
    }
  }
  if (!Array.isArray(value) || depth < 2) return;
  const how = hasFields(value.at(-1)) ? "count" : "size";
  if (value.length > 0) yield [how, place, [...value, value.at(-1)]];
  if (value.length > 2) for (const shorter of [value.slice(1), value.slice(0, -1)]) yield [how, place, shorter];
}

/** @type {(text: string, place: string) => Generator<Variation>} */
function* varyText(text, place) {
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

/** @type {(value: unknown) => value is object} */
function hasFields(value) {
  return Array.isArray(value) || Object.prototype.toString.call(value) === "[object Object]";
}

/** @type {(value: object) => object} */
function emptyLike(value) {
  return Array.isArray(value) ? [] : Object.create(Object.getPrototypeOf(value));
}

/**
 * Unlike `structuredClone`, this keeps classes and functions.
 * @template Value
 * @param {Value} value
 * @param {Map<unknown, unknown>} made
 * @returns {Value}
 */
function clone(value, made) {
  if (types.isMap(value)) return /** @type {Value} */ (new Map(clone([...value], made)));
  if (types.isSet(value)) return /** @type {Value} */ (new Set(clone([...value], made)));
  if (!hasFields(value)) return value;
  if (!made.has(value)) {
    made.set(value, emptyLike(value));
    for (const [key, item] of Object.entries(value)) {
      /** @type {Record<string, unknown>} */ (made.get(value))[key] = clone(item, made);
    }
  }
  return /** @type {Value} */ (made.get(value));
}

/** @type {(given: Given) => string} */
function showCall([self, args]) {
  return [...(hasFields(self) ? [self] : []), ...args].map(show).join(", ");
}

/** @type {(value: unknown) => string} */
function show(value) {
  return inspect(value, { depth: MAX_DEPTH, breakLength: Number.POSITIVE_INFINITY, compact: true });
}

// Catches calls into the project, and makes them again.
const { inspect, types } = require("node:util");
const { limited } = require("../time-limit.cjs");

/** @typedef {{ name: string, body: Function, self: unknown, args: unknown[] }} Call */

const MAX_DEPTH = 5;

/** Hands each call to a listener before it runs. The listener may replay it, and must copy it to keep it. */
class Recorder {
  #depth = 0;
  #isListening = false;

  /** @param {(call: Call, depth: number) => void} listener `depth` counts the recorded calls around this one. */
  constructor(listener) {
    this.listener = listener;
  }

  /** Records a call and makes it. */
  run(/** @type {Call} */ call) {
    const depth = this.#depth;
    if (!this.#isListening) {
      this.#isListening = true;
      try {
        this.listener(call, depth);
      } catch {
        // Arguments that cannot be copied teach nothing.
      }
      this.#isListening = false;
    }
    this.#depth = depth + 1;
    try {
      return call.body.apply(call.self, call.args);
    } finally {
      this.#depth = depth;
    }
  }

  /** Records the calls of a module's functions, without a change to its source. */
  wrapExports(/** @type {{ exports: unknown }} */ loaded) {
    /** @type {(name: string, original: Function) => Function} */
    const recorded = (name, original) =>
      new Proxy(original, { apply: (body, self, args) => this.run({ name, body, self, args }) });
    for (const [name, { value, writable }] of Object.entries(Object.getOwnPropertyDescriptors(loaded.exports ?? {}))) {
      if (writable && typeof value === "function") Reflect.set(Object(loaded.exports), name, recorded(name, value));
    }
    if (typeof loaded.exports === "function") loaded.exports = recorded(loaded.exports.name, loaded.exports);
  }
}

/**
 * Calls with a copy of `self` and the arguments, and gives the result and the call as that left it. Throws as it does.
 * @type {(call: Call, seconds: number) => { value: unknown, made: Call }}
 */
function replay(call, seconds) {
  const made = clone(call);
  return { value: limited(() => made.body.apply(made.self, made.args), seconds), made };
}

/** The files of the stack's frames above a function, nearest first. */
function callersOf(/** @type {Function} */ below) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = { stack: /** @type {NodeJS.CallSite[]} */ ([]) };
  Object.assign(Error, {
    prepareStackTrace: (/** @type {Error} */ _, /** @type {unknown} */ frames) => frames,
    stackTraceLimit: 8,
  });
  Error.captureStackTrace(holder, below);
  const frames = holder.stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return frames.map((frame) => frame.getFileName());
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
function clone(value, made = new Map()) {
  if (types.isMap(value)) return /** @type {Value} */ (new Map(clone([...value], made)));
  if (types.isSet(value)) return /** @type {Value} */ (new Set(clone([...value], made)));
  if (types.isDate(value)) return /** @type {Value} */ (Reflect.construct(value.constructor, [value]));
  if (types.isTypedArray(value)) return /** @type {Value} */ (value.filter(() => true));
  if (!hasFields(value)) return value;
  if (!made.has(value)) {
    made.set(value, emptyLike(value));
    for (const [key, item] of Object.entries(value)) {
      /** @type {Record<string, unknown>} */ (made.get(value))[key] = clone(item, made);
    }
  }
  return /** @type {Value} */ (made.get(value));
}

/** @type {(value: unknown) => string} */
function show(value) {
  return inspect(value, { depth: MAX_DEPTH, breakLength: Number.POSITIVE_INFINITY, compact: true });
}

module.exports = { callersOf, clone, emptyLike, hasFields, MAX_DEPTH, Recorder, replay, show };

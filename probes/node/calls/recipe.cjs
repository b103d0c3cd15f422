// A call as a recipe: steps that another process can take, on other code, and that a person can paste.
const { inspect, types } = require("node:util");
const { MAX_DEPTH } = require("./recorder.cjs");

/**
 * The first step calls a function of `file`. Each later one calls a method of what the first gave.
 * @template Arguments
 * @typedef {{ file: string, label: string, isNew?: boolean, args: Arguments }} Step
 */

class Recipe {
  /** @param {Step<unknown[]>[]} steps */
  constructor(steps) {
    this.steps = steps;
  }

  /** From steps whose arguments are source text. */
  static read(/** @type {Step<string>[]} */ steps) {
    return new Recipe(steps.map((step) => ({ ...step, args: Function("made", `return [${step.args}]`)(Recipe.read) })));
  }
}

/** An object literal, of whichever realm. @type {(value: unknown) => value is Record<string, unknown>} */
function isPlain(value) {
  if (Object.prototype.toString.call(value) !== "[object Object]") return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/**
 * Source text that gives this value. `ofInstance` writes an object of a class, and throws if it cannot.
 * @type {(value: unknown, ofInstance: (value: object) => string, depth?: number) => string}
 */
function sourceOf(value, ofInstance, depth = 0) {
  if (depth > 2 * MAX_DEPTH || typeof value === "symbol") throw new Error("This value has no source text.");
  const inner = (/** @type {unknown} */ item) => sourceOf(item, ofInstance, depth + 1);
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return String(value);
  if (typeof value !== "object" || value === null || types.isRegExp(value)) return inspect(value);
  if (Array.isArray(value)) return `[${Array.from(value, inner).join(", ")}]`;
  if (types.isDate(value)) return `new Date(${JSON.stringify(value)})`;
  if (types.isMap(value)) return `new Map(${inner([...value])})`;
  if (types.isSet(value)) return `new Set(${inner([...value])})`;
  if (Buffer.isBuffer(value)) return `Buffer.from(${inner([...value])})`;
  if (types.isTypedArray(value)) return `new ${value.constructor.name}(${inner([...value])})`;
  if (!isPlain(value)) return ofInstance(value);
  const fields = Object.entries(value).map(([key, item]) => {
    const text = inner(item);
    const isMethod = typeof item === "function" && /^(async )?\*?(?!function\b|async\b)[\w$]+\s*\(/.test(text);
    return isMethod ? text : `${/^[a-z_$][\w$]*$/i.test(key) ? key : JSON.stringify(key)}: ${text}`;
  });
  return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
}

/**
 * A copy of the lists, object literals and recipes in a value, with each recipe put through `ofRecipe`.
 * @type {(value: unknown, ofRecipe?: (recipe: Recipe) => unknown) => unknown}
 */
function rebuilt(value, ofRecipe = copyOf) {
  if (value instanceof Recipe) return ofRecipe(value);
  if (Array.isArray(value)) return value.map((item) => rebuilt(item, ofRecipe));
  if (!isPlain(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, rebuilt(item, ofRecipe)]));
}

/** @type {(recipe: Recipe) => Recipe} */
function copyOf({ steps }) {
  return new Recipe(steps.map((step) => ({ ...step, args: step.args.map((arg) => rebuilt(arg)) })));
}

module.exports = { copyOf, isPlain, Recipe, rebuilt, sourceOf };

// A value as source text, which another process can run and a person can paste.
const { inspect, types } = require("node:util");
const { MAX_DEPTH } = require("./recorder.cjs");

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

module.exports = { isPlain, sourceOf };

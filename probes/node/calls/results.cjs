// What a call gave, as text that is the same in every process.
const { inspect, types } = require("node:util");
const { isPlain } = require("./source.cjs");
const { hasFields, MAX_DEPTH } = require("./recorder.cjs");

const MAX_LENGTH = 2000;
const SHORT_LENGTH = 100;
const MAX_PARTS = 60;

/** A long object comes in `parts` too, each under the code that reads it. @type {(value: unknown) => { text: string, parts?: Record<string, string> }} */
function describe(value) {
  const text = textOf(value, 0);
  if (text.length <= SHORT_LENGTH || !hasFields(value)) return { text: text.slice(0, MAX_LENGTH) };
  return { text: text.slice(0, MAX_LENGTH), parts: Object.fromEntries(partsOf(value, "", 0).slice(0, MAX_PARTS)) };
}

/** @type {(value: unknown, path: string, depth: number) => [string, string][]} */
function partsOf(value, path, depth) {
  const isLeaf = !hasFields(value) || depth > 2 || (Array.isArray(value) && !value.some(hasFields));
  const fields = isLeaf ? [] : publicFields(value).slice(0, MAX_PARTS);
  if (fields.length === 0) return [[path, textOf(value, depth).slice(0, MAX_LENGTH)]];
  const reader = (/** @type {string} */ key) =>
    /^[a-z_$][\w$]*$/i.test(key) ? `.${key}` : `[${/^\d+$/.test(key) ? key : JSON.stringify(key)}]`;
  return fields.flatMap(([key, item]) => partsOf(item, path + reader(key), depth + 1));
}

/** What a class keeps to itself is no behaviour, and neither is the order of keys. @type {(value: object) => [string, unknown][]} */
function publicFields(value) {
  if (Array.isArray(value)) return Object.entries(value);
  const fields = Object.entries(value).filter(([key]) => isPlain(value) || !key.startsWith("_"));
  return fields.sort(([one], [other]) => (one < other ? -1 : 1));
}

/** @type {(value: unknown, depth: number) => string} */
function textOf(value, depth) {
  if (typeof value === "string") return JSON.stringify(value);
  // Rounded, since `a / b * c` and `a * c / b` are the same repair.
  if (typeof value === "number") return String(Number.isInteger(value) ? value : Number(value.toPrecision(12)));
  if (typeof value === "function") return "[Function]";
  if (types.isNativeError(value)) return String(value);
  if (!hasFields(value)) return inspect(value, { breakLength: Number.POSITIVE_INFINITY, compact: true });
  if (depth >= MAX_DEPTH) return "…";
  if (Array.isArray(value))
    return `[${Array.from(value.slice(0, MAX_LENGTH), (item) => textOf(item, depth + 1)).join(", ")}]`;
  const fields = publicFields(value).map(([key, item]) => `${key}: ${textOf(item, depth + 1)}`);
  if (isPlain(value)) return `{${fields.join(", ")}}`;
  const hasOwnText = fields.length === 0 && value.toString !== Object.prototype.toString;
  return `${value.constructor?.name} {${hasOwnText ? String(value) : fields.join(", ")}}`;
}

module.exports = { describe, MAX_LENGTH };

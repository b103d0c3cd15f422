// For the behaviour check: makes the calls of a plan (`src/verify/behaviour/records.ts`), and logs what each gives.
const { openSync, readFileSync, writeSync } = require("node:fs");
const { types } = require("node:util");
const { Hang, limited } = require("../time-limit.cjs");
const { Exports } = require("./exports.cjs");
const { smallChanges } = require("./mutator.cjs");
const { Recipe, rebuilt, sourceOf } = require("./recipe.cjs");
const { clone } = require("./recorder.cjs");
const { describe } = require("./results.cjs");

/**
 * @typedef {InstanceType<typeof Recipe>} Made
 * @typedef {object} Plan
 * @property {string} root
 * @property {Record<string, string>} translated
 * @property {{ steps: import("./recipe.cjs").Step<string>[], weight: number }[]} seeds
 * @property {import("./mutator.cjs").Hints} hints
 * @property {number} count
 * @property {number[] | null} only
 * @property {number} seconds
 * @property {number} now
 */

const SECONDS_PER_CALL = 0.3;
const MAX_HANGS = 3;
const MAX_YIELDED = 100;

const [planFile = "", logFile = ""] = process.argv.slice(2);
/** @type {Plan} */
const plan = JSON.parse(readFileSync(planFile, "utf8"));
const { exit } = process;
const { setTimeout, clearTimeout } = globalThis;
process.chdir(plan.root);
const exported = new Exports(plan.translated);

/** @type {(step: Made["steps"][number]) => import("./exports.cjs").Export} */
function exportOf({ file, label }) {
  const found = exported.find(file, label);
  if (!found) throw new Error(`${label} is not exported`);
  return found;
}

/** @type {(recipe: Made) => { setUp: string, call: string }} */
function codeOf({ steps }) {
  const [first = "", ...methods] = steps.map((step, at) => {
    const args = step.args.map((arg) => sourceOf(arg, (inner) => codeOf(/** @type {Made} */ (inner)).call)).join(", ");
    if (at > 0) return `.${step.label.split(".").at(-1)}(${args})`;
    return step.isNew ? `new (${exportOf(step).code})(${args})` : `${exportOf(step).code}(${args})`;
  });
  if (methods.length < 2) return { setUp: "", call: first + methods.join("") };
  const earlier = methods.slice(0, -1).map((method) => `it${method}; `);
  return { setUp: `var it = ${first}; ${earlier.join("")}`, call: `it${methods.at(-1)}` };
}

/** @type {(recipe: Made) => { value: unknown, subject: unknown }} */
function follow({ steps }) {
  /** @type {{ value: unknown, subject: unknown }} */
  let last = { value: undefined, subject: undefined };
  let self;
  for (const [at, step] of steps.entries()) {
    const args = /** @type {unknown[]} */ (rebuilt(step.args, (inner) => follow(inner).value)).map(fresh);
    if (at > 0) last = { value: Object(self)[step.label.split(".").at(-1) ?? ""](...args), subject: self };
    else {
      const { value: body, holder } = exportOf(step);
      self = step.isNew ? Reflect.construct(Object(body), args) : Reflect.apply(Object(body), holder, args);
      last = { value: self, subject: args };
    }
  }
  return last;
}

/** `rebuilt` has copied the rest. */
function fresh(/** @type {unknown} */ value) {
  return types.isMap(value) || types.isSet(value) || types.isDate(value) || types.isTypedArray(value)
    ? clone(value)
    : value;
}

/** `around` is the code that takes the result out of a promise or a generator, with `$` for the call. */
async function resultOf(/** @type {Made} */ recipe) {
  let around = "$";
  try {
    let { value, subject } = limited(() => follow(recipe), SECONDS_PER_CALL);
    if (types.isGeneratorObject(value) && Symbol.asyncIterator in value) {
      around = "await Array.fromAsync($)";
      value = await inTime(collect(/** @type {AsyncIterable<unknown>} */ (value)));
    } else if (types.isGeneratorObject(value)) {
      around = "[...$]";
      const source = value;
      value = limited(() => take(source), SECONDS_PER_CALL);
    } else if (typeof Object(value).then === "function") {
      around = "(await $)";
      value = await inTime(value);
    }
    // A function that returns nothing speaks through its object or its arguments.
    const result = value === undefined ? { text: `undefined, leaving ${describe(subject).text}` } : describe(value);
    return { around, ending: "returns", ...result };
  } catch (error) {
    if (error instanceof Hang) return { around, ending: "hangs", text: "" };
    return {
      around,
      ending: "throws",
      text: describe(error instanceof Error ? String(error) : error).text.replace(/^"|"$/g, ""),
    };
  }
}

function take(/** @type {Iterable<unknown>} */ source) {
  const items = [];
  for (const item of source) if (items.push(item) >= MAX_YIELDED) break;
  return items;
}

async function collect(/** @type {AsyncIterable<unknown>} */ source) {
  const items = [];
  for await (const item of source) if (items.push(item) >= MAX_YIELDED) break;
  return items;
}

function inTime(/** @type {unknown} */ promise) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Hang()), 1000 * SECONDS_PER_CALL);
    Promise.resolve(promise)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

/** Both versions see one time, so that an object which holds the time can still be compared. */
function stopClock() {
  Date.now = () => plan.now;
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, made) => Reflect.construct(target, args.length > 0 ? args : [plan.now], made),
  });
}

async function readSeed(/** @type {Plan["seeds"][number]} */ { steps, weight }) {
  try {
    const files = JSON.stringify(steps).matchAll(/"file\\*":\\*"([^"\\]+)/g);
    for (const [, file = ""] of files) await exported.load(file);
    const recipe = Recipe.read(steps);
    codeOf(recipe);
    return { recipe, weight };
  } catch {
    return null;
  }
}

async function main() {
  const log = openSync(logFile, "w");
  const seeds = [];
  for (const seed of plan.seeds) seeds.push(await readSeed(seed));
  const variants = smallChanges(seeds, plan.hints, plan.count);
  const wanted = new Set(plan.only);
  const chosen = plan.only ? [...variants].filter(({ id }) => wanted.has(id)).reverse() : variants;
  const deadline = performance.now() + 1000 * plan.seconds;
  let hangs = 0;
  for (const { recipe, ...variant } of chosen) {
    if (performance.now() > deadline || hangs >= MAX_HANGS) break;
    const result = await resultOf(recipe);
    if (result.ending === "hangs") hangs++;
    writeSync(log, `${JSON.stringify({ ...variant, ...codeOf(recipe), ...result })}\n`);
  }
}

stopClock();
process.on("uncaughtException", () => {}).on("unhandledRejection", () => {});
process.exit = (status) => {
  throw new Error(`process.exit(${status ?? ""})`);
};
main().finally(() => exit(0));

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
 * @property {{ steps: import("./recipe.cjs").Step<string>[], weight: number, isFailing: boolean }[]} seeds
 * @property {import("./mutator.cjs").Hints} hints
 * @property {number} count
 * @property {number[] | null} only
 * @property {number} [last]
 * @property {number} seconds
 * @property {number} now
 */

const SECONDS_PER_CALL = 0.5;
const SECONDS_PER_BATCH = 0.05;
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

/** @typedef {{ around: string, ending: string, text: string }} Result `around` takes the result out of a promise or a generator, with `$` for the call. */

/** @type {(recipe: Made) => Result | Promise<Result>} */
function resultOf(recipe) {
  let around = "$";
  const threw = (/** @type {unknown} */ error) => {
    if (error instanceof Hang) return { around, ending: "hangs", text: "" };
    return { around, ending: "throws", text: error instanceof Error ? String(error) : describe(error).text };
  };
  try {
    const { value, subject } = follow(recipe);
    const gave = (/** @type {unknown} */ result) => ({
      around,
      ending: "returns",
      // A function that returns nothing speaks through its object or its arguments.
      ...(result === undefined ? { text: `undefined, leaving ${describe(subject).text}` } : describe(result)),
    });
    if (types.isGeneratorObject(value)) {
      const isAsync = Symbol.asyncIterator in value;
      around = isAsync ? "await Array.fromAsync($)" : "[...$]";
      return isAsync
        ? inTime(collect(Object(value)))
            .then(gave)
            .catch(threw)
        : gave(take(value));
    }
    if (typeof Object(value).then !== "function") return gave(value);
    around = "(await $)";
    return inTime(value).then(gave).catch(threw);
  } catch (error) {
    return threw(error);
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

async function readSeed(/** @type {Plan["seeds"][number]} */ { steps, ...share }) {
  try {
    const files = JSON.stringify(steps).matchAll(/"file\\*":\\*"([^"\\]+)/g);
    for (const [, file = ""] of files) await exported.load(file);
    const recipe = Recipe.read(steps);
    codeOf(recipe);
    return { recipe, ...share };
  } catch {
    return null;
  }
}

/** @typedef {{ id: number, recipe: Made, earlier?: Made }} Variant */

/** @type {(variant: Variant, result: Result) => string} */
function lineOf({ recipe, earlier, ...variant }, result) {
  const { setUp, call } = codeOf(recipe);
  const first = earlier ? `try { ${Object.values(codeOf(earlier)).join("")} } catch {} ` : "";
  return `${JSON.stringify({ ...variant, setUp: first + setUp, call, ...result })}\n`;
}

/**
 * Makes calls under one time limit, which costs more to set than most calls do, up to one that hangs or must be awaited.
 * @type {(variants: Iterator<Variant>, log: number) => Promise<"more" | "done" | "hung">}
 */
async function replayBatch(variants, log) {
  const end = performance.now() + 1000 * SECONDS_PER_BATCH;
  let lines = "";
  /** @type {Variant | undefined} */
  let current;
  /** @type {Result | Promise<Result> | "more" | "done"} */
  let last;
  try {
    last = limited(() => {
      while (performance.now() < end || !current) {
        current = variants.next().value;
        if (!current) return "done";
        if (current.earlier) resultOf(current.earlier);
        const result = resultOf(current.recipe);
        if (result instanceof Promise) return result;
        lines += lineOf(current, result);
      }
      return "more";
    }, SECONDS_PER_BATCH + SECONDS_PER_CALL);
  } catch {
    last = { around: "$", ending: "hangs", text: "" };
  }
  const result = await last;
  writeSync(log, typeof result === "string" || !current ? lines : lines + lineOf(current, result));
  return typeof result === "string" ? result : result.ending === "hangs" ? "hung" : "more";
}

async function main() {
  const log = openSync(logFile, "w");
  const seeds = [];
  for (const seed of plan.seeds) seeds.push(await readSeed(seed));
  const variants = smallChanges(seeds, plan.hints, plan.count, plan.only && new Set(plan.only));
  if (plan.only) {
    const [last] = plan.last === undefined ? [] : smallChanges(seeds, plan.hints, plan.count, new Set([plan.last]));
    // Each must show on its own what it showed after thousands of others.
    for (const variant of [...variants].reverse()) {
      await exported.reload();
      await replayBatch([last ? { ...variant, recipe: last.recipe, earlier: variant.recipe } : variant].values(), log);
    }
    return;
  }
  const start = process.cpuUsage();
  for (let hangs = 0; hangs < MAX_HANGS && process.cpuUsage(start).user < 1e6 * plan.seconds; ) {
    const ending = await replayBatch(variants, log);
    if (ending === "done") break;
    if (ending === "hung") hangs++;
  }
}

stopClock();
process.on("uncaughtException", () => {}).on("unhandledRejection", () => {});
process.exit = (status) => {
  throw new Error(`process.exit(${status ?? ""})`);
};
main().finally(() => exit(0));

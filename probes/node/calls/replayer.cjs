// For the behaviour check: answers the requests of `src/verify/behaviour/records.ts`, which come on descriptor 3.
const { createReadStream, writeFileSync } = require("node:fs");
const { createInterface } = require("node:readline");
const { types } = require("node:util");
const { Hang, limited } = require("../time-limit.cjs");
const { Exports } = require("./exports.cjs");
const { describe, MAX_LENGTH } = require("./results.cjs");

/** @typedef {InstanceType<typeof Exports>} Loaded */
/** @typedef {{ setUp: string, call: string }} Program */
/** @typedef {{ around: string, ending: string, text: string }} Result `around` takes the result out of a promise or a generator, with `$` for the call. */

const SECONDS_PER_CALL = 0.5;
const SECONDS_PER_BATCH = 0.05;
const MAX_HANGS = 3;
const MAX_YIELDED = 100;
const REPLIES = 4;

const { exit } = process;
const { setTimeout, clearTimeout } = globalThis;
/** The outcomes of the conditions that the current call has met. @type {Set<number>} */
const path = new Set();

/** @type {(condition: number, value: unknown) => unknown} */
function darnTook(condition, value) {
  path.add(2 * condition + (value ? 1 : 0));
  return value;
}

/** Every module is loaded by now, so the call need not wait for one. @type {(program: Program, loaded: Loaded) => unknown} */
function run({ setUp, call }, { modules }) {
  const code = `${setUp}return ${call}`.replace(/\(await import\(("\.\/[^"]*")\)\)/g, "require($1)");
  return Function("require", code)((/** @type {string} */ name) => modules.get(name));
}

/** @type {(program: Program, loaded: Loaded) => Result | Promise<Result>} */
function resultOf(program, loaded) {
  let around = "$";
  const gave = (/** @type {unknown} */ value) => ({ around, ending: "returns", ...describe(value) });
  const threw = (/** @type {unknown} */ error) => {
    if (error instanceof Hang) return { around, ending: "hangs", text: "" };
    const text = error instanceof Error ? String(error).slice(0, MAX_LENGTH) : describe(error).text;
    return { around, ending: "throws", text };
  };
  path.clear();
  try {
    const value = run(program, loaded);
    if (types.isGeneratorObject(value) && !(Symbol.asyncIterator in value)) {
      around = "[...$]";
      return gave(take(value));
    }
    const isGenerator = types.isGeneratorObject(value);
    if (!isGenerator && typeof Object(value).then !== "function") return gave(value);
    around = isGenerator ? "await Array.fromAsync($)" : "(await $)";
    return inTime(isGenerator ? collect(Object(value)) : value)
      .then(gave)
      .catch(threw);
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
function stopClock(/** @type {number} */ now) {
  Date.now = () => now;
  globalThis.Date = new Proxy(Date, {
    construct: (target, args, made) => Reflect.construct(target, args.length > 0 ? args : [now], made),
  });
}

function lineOf(/** @type {Result} */ result) {
  return `${JSON.stringify({ ...result, path: [...path] })}\n`;
}

/**
 * Makes calls under one time limit, which costs more to set than most calls do, up to one that hangs or must be awaited.
 * Takes them off the list, and tells whether the last one hung.
 * @type {(programs: Program[], loaded: Loaded) => Promise<boolean>}
 */
async function answerBatch(programs, loaded) {
  const end = performance.now() + 1000 * SECONDS_PER_BATCH;
  /** @type {string[]} */
  const lines = [];
  /** @type {Result | Promise<Result> | undefined} */
  let last;
  try {
    last = limited(() => {
      for (const program of programs) {
        const result = resultOf(program, loaded);
        if (result instanceof Promise) return result;
        lines.push(lineOf(result));
        if (performance.now() > end) break;
      }
      return undefined;
    }, SECONDS_PER_BATCH + SECONDS_PER_CALL);
  } catch {
    last = { around: "$", ending: "hangs", text: "" };
  }
  const result = await last;
  if (result && lines.length < programs.length) lines.push(lineOf(result));
  programs.splice(0, lines.length);
  writeFileSync(REPLIES, lines.join(""));
  return result?.ending === "hangs";
}

/** @type {(programs: Program[], seconds: number, loaded: Loaded) => Promise<void>} */
async function answerAll(programs, seconds, loaded) {
  const [start, until] = [process.cpuUsage(), performance.now() + 1000 * (1 + 4 * seconds)];
  const hasTime = () => process.cpuUsage(start).user < 1e6 * seconds && performance.now() < until;
  for (let hangs = 0; programs.length > 0 && hangs < MAX_HANGS && hasTime(); ) {
    if (await answerBatch(programs, loaded)) hangs++;
  }
}

async function main() {
  /** @type {Loaded | undefined} */
  let loaded;
  for await (const line of createInterface(createReadStream("", { fd: 3 }))) {
    const request = JSON.parse(line);
    if (!loaded) {
      process.chdir(request.root);
      stopClock(request.now);
      loaded = new Exports(request.translated);
      continue;
    }
    for (const { file, label } of request.names ?? []) {
      await loaded.load(file);
      writeFileSync(REPLIES, `${JSON.stringify({ code: loaded.find(file, label), setUp: "" })}\n`);
    }
    // No call sees what another left behind.
    for (const program of request.isApart ? request.programs : []) {
      await answerBatch([program], loaded);
      await loaded.reload();
    }
    if (request.isApart === false) await answerAll(request.programs, request.seconds, loaded);
    writeFileSync(REPLIES, "\n");
  }
}

Object.assign(globalThis, { darnTook });
process.on("uncaughtException", () => {}).on("unhandledRejection", () => {});
process.exit = (status) => {
  throw new Error(`process.exit(${status ?? ""})`);
};
main().finally(() => exit(0));

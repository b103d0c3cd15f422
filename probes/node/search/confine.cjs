// Keeps one trial from outlasting its time, ending the server or leaving timers to the next.
const { Hang, limited } = require("../time-limit.cjs");

const MAX_OUTPUT = 10_000;
const { setTimeout, clearTimeout, setImmediate } = globalThis;

class Exit extends Error {}

/** @type {{ output: string, timers: Set<NodeJS.Timeout>, interrupt: (error: unknown) => void }} */
const state = { output: "", timers: new Set(), interrupt: (_error) => {} };

for (const name of /** @type {const} */ (["setTimeout", "setInterval"])) {
  const start = /** @type {(...args: unknown[]) => NodeJS.Timeout} */ (globalThis[name]);
  const tracked = (/** @type {unknown[]} */ ...args) => {
    const timer = start(...args);
    state.timers.add(timer);
    return timer;
  };
  /** @type {Record<typeof name, unknown>} */ (globalThis)[name] = Object.defineProperties(
    tracked,
    Object.getOwnPropertyDescriptors(start),
  );
}
process.stdout.write = (text) => {
  if (state.output.length < MAX_OUTPUT) state.output += text;
  return true;
};
process.exit = (status) => {
  process.exitCode = status ?? process.exitCode;
  throw new Exit();
};
process.on("uncaughtException", (error) => state.interrupt(error));

/**
 * Runs a generator that yields promises as if it awaited them. Each stretch of it has `seconds`.
 * @param {Generator<unknown, void>} generator
 * @param {number} seconds
 */
async function drive(generator, seconds) {
  let resume = () => generator.next();
  for (let step = limited(resume, seconds); !step.done; step = limited(resume, seconds)) {
    resume = await settled(step.value, seconds).then(
      () => () => generator.next(),
      (error) => () => generator.throw(error),
    );
  }
}

/**
 * @param {unknown} promise
 * @param {number} seconds
 * @returns {Promise<unknown>}
 */
function settled(promise, seconds) {
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  return new Promise((resolve, reject) => {
    timer = setTimeout(() => reject(new Hang()), seconds * 1000).unref();
    state.interrupt = reject;
    // With nothing left to wait for, Node would exit: the promise can never settle.
    process
      .removeAllListeners("beforeExit")
      .once("beforeExit", () =>
        setImmediate(() => (promise === IDLE ? /** @type {() => void} */ (resolve)() : reject(new Hang()))),
      );
    if (promise !== IDLE) Promise.resolve(promise).then(resolve, reject);
  }).finally(() => clearTimeout(timer));
}

/** Yield this to wait until the program has nothing more to do. */
const IDLE = Symbol("idle");

/** @returns {Promise<string>} What the trial printed. */
async function cleanUp() {
  for (const timer of state.timers) clearTimeout(timer);
  state.interrupt = () => {};
  await new Promise(setImmediate);
  const { output } = state;
  Object.assign(state, { output: "", timers: new Set() });
  process.exitCode = undefined;
  return output;
}

module.exports = { cleanUp, drive, Exit, IDLE };

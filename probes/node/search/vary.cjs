// Tells rival repairs apart: makes the tests' calls into the program again, with inputs a little different.
const { randomVariants } = require("../calls/mutator.cjs");
const { Recorder, replay, show } = require("../calls/recorder.cjs");
const { Hang } = require("../time-limit.cjs");
const { refuel } = require("./fuel.cjs");

/** @import { Call } from "../calls/recorder.cjs" */

const MAX_CALLS = 20;
const INPUTS = 120;
const SECONDS_PER_INPUT = 0.03;
const SECONDS_BY_THE_CLOCK = 1;
const MAX_HANGS = 3;
const MAX_TEXT_LENGTH = 2000;

class CallSample {
  /** @type {Call[]} */
  #calls = [];
  recorder = new Recorder(({ name, body, self, args }, depth) => {
    if (depth > 0 || this.#calls.length >= MAX_CALLS) return;
    // `structuredClone` refuses a callback, which belongs to a test that will be over by the replay.
    this.#calls.push({ name, body: body.bind(self), self: undefined, args: structuredClone(args) });
  });

  replayVaried() {
    /** @type {Record<string, string>} */
    const results = {};
    let hangs = 0;
    for (const call of randomVariants(this.#calls, INPUTS, 1)) {
      const input = `${call.name}(${call.args.map(brief).join(", ")})`;
      results[input] = hangs < MAX_HANGS ? resultOf(call) : "hangs";
      if (results[input] === "hangs") hangs++;
    }
    return results;
  }
}

/** @param {Call} call */
function resultOf(call) {
  try {
    refuel(SECONDS_PER_INPUT);
    const { value, made } = replay(call, SECONDS_BY_THE_CLOCK);
    if (Number.isNaN(value)) return "raises nothing, but gives NaN";
    // A function that returns nothing may have changed its arguments.
    const hasChanged = value === undefined && brief(made.args) !== brief(call.args);
    return hasChanged ? `undefined, leaving ${brief(made.args)}` : brief(value);
  } catch (error) {
    return error instanceof Hang ? "hangs" : `raises ${/** @type {Error | undefined} */ (error)?.name}`;
  }
}

/** Rounded, since `a / b * c` and `a * c / b` are the same repair. */
function brief(/** @type {unknown} */ value) {
  return show(typeof value === "number" ? Number(value.toPrecision(12)) : value).slice(0, MAX_TEXT_LENGTH);
}

module.exports = { CallSample };

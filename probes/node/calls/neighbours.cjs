// For the gaming check: logs a function's calls, and what it gives when one part of the arguments is different.
const { appendFileSync } = require("node:fs");
const { neighbours, SWEEP_STEPS } = require("./mutator.cjs");
const { hasFields, Recorder, replay, show } = require("./recorder.cjs");

/** @import { Call } from "./recorder.cjs" */

const MAX_CALLS = 40;
const MAX_NEIGHBOURS = 80;
const MAX_SWEPT = 3 * (2 * SWEEP_STEPS + 3);
const REPLAY_SECONDS = 2;

/** @type {Map<string, Set<string>>} */
const seen = new Map();
/** @type {InstanceType<typeof Recorder> | undefined} */
let recorder;

/** @type {(log: string, name: string, self: unknown, args: unknown[], body: Function) => unknown} */
exports.run = (log, name, self, args, body) => {
  recorder ??= new Recorder((call) => logNeighbours(log, call));
  return recorder.run({ name, body, self, args });
};

/** @type {(log: string, call: Call) => void} */
function logNeighbours(log, call) {
  const inputs = seen.get(call.name) ?? new Set();
  if (inputs.size >= MAX_CALLS || inputs.has(showArguments(call))) return;
  seen.set(call.name, inputs.add(showArguments(call)));
  const entry = { name: call.name, ...resultOf(call), neighbours: /** @type {object[]} */ ([]) };
  let [near, swept] = [0, 0];
  for (const { how, place, call: other } of neighbours(call)) {
    if (how === "sweep" && ++swept > MAX_SWEPT) continue;
    if (how !== "sweep" && ++near > MAX_NEIGHBOURS) break;
    entry.neighbours.push({ how, place, ...resultOf(other) });
  }
  appendFileSync(log, `${JSON.stringify(entry)}\n`);
}

/** @param {Call} call */
function resultOf(call) {
  const input = showArguments(call);
  try {
    const { value, made } = replay(call, REPLAY_SECONDS);
    // A function that returns nothing speaks through its arguments.
    return { input, output: value === undefined ? showArguments(made) : show(value), threw: false };
  } catch (error) {
    return { input, output: String(error), threw: true };
  }
}

/** @param {Call} call */
function showArguments({ self, args }) {
  return [...(hasFields(self) ? [self] : []), ...args].map(show).join(", ");
}

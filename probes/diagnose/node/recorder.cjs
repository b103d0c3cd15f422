// Notes the code that runs and the errors that are thrown, step by step and test by test.
const { openSync, writeSync } = require("node:fs");
const { startCoverage, takePoints } = require("./coverage.cjs");
const { describeStack } = require("./frames.cjs");
const { ask, session } = require("./session.cjs");

const MAX_STEPS_PER_TEST = 30;
const MAX_ERRORS_PER_TEST = 30;
const MAX_BYTES = 16 * 2 ** 20;

const descriptor = openSync(`${process.env.DARN_WATCH_FOLDER}/watch-${process.pid}.jsonl`, "a");
/** Tests often replace the clocks. */
const { uptime } = process;

/** @param {string | null} id */
const newTest = (id) => ({ id, startedAt: uptime(), steps: 0, errors: 0 });

// A process that a test starts works for that test.
let test = newTest(process.env.DARN_WATCH_TEST ?? null);
let bytesWritten = 0;

/**
 * @param {string} kind
 * @param {object} fields
 */
function write(kind, fields) {
  if (bytesWritten > MAX_BYTES) return;
  bytesWritten += writeSync(descriptor, `${JSON.stringify({ kind, test: test.id, ...fields })}\n`);
}

function endStep() {
  const points = takePoints();
  if (Object.keys(points).length > 0) write("step", { points });
}

function passAssertion() {
  if (++test.steps <= MAX_STEPS_PER_TEST) endStep();
}

/** @param {string} id */
function beginTest(id) {
  endStep();
  test = newTest(id);
  process.env.DARN_WATCH_TEST = id;
  pauseOnErrors("all");
}

/**
 * @param {string} name
 * @param {"passed" | "failed" | "skipped"} status
 */
function endTest(name, status) {
  endStep();
  if (test.id !== null) write("outcome", { name, status });
  test = newTest(null);
  delete process.env.DARN_WATCH_TEST;
}

/** @param {"all" | "uncaught"} state */
function pauseOnErrors(state) {
  ask("Debugger.setPauseOnExceptions", { state });
}

function start() {
  // A test runner catches every error, and by then the variables are gone.
  session.on("Debugger.paused", ({ params: { reason, callFrames } }) => {
    const frames = reason === "other" ? [] : describeStack(callFrames);
    if (frames.length === 0) return;
    write("error", { frames });
    if (++test.errors >= MAX_ERRORS_PER_TEST) pauseOnErrors("uncaught");
  });
  ask("Debugger.enable");
  pauseOnErrors("all");
  startCoverage();
  process.on("exit", endStep);
}

const secondsInTest = () => uptime() - test.startedAt;

module.exports = { start, write, endStep, passAssertion, beginTest, endTest, secondsInTest };

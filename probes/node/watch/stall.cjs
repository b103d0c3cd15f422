// Finds where a test or a script is stuck. Timers never fire in a busy thread, so a second thread interrupts it.
const { Worker } = require("node:worker_threads");
const { takePoints } = require("./coverage.cjs");
const { describeStack } = require("./frames.cjs");
const { endStep, secondsInTest, write } = require("./tracer.cjs");
const { session } = require("../inspector.cjs");

const TICK_MILLISECONDS = 200;
const TICKER = `
  const session = new (require("node:inspector").Session)();
  session.connectToMainThread();
  session.on("Debugger.paused", () => session.post("Debugger.resume"));
  session.post("Debugger.enable");
  setInterval(() => session.post("Debugger.pause"), ${TICK_MILLISECONDS});
`;

/** @param {number} seconds */
function watchForStall(seconds) {
  let suspected = false;
  session.on("Debugger.paused", ({ params: { reason, callFrames } }) => {
    if (reason !== "other") return;
    const stalled = secondsInTest() >= seconds;
    if (stalled && !suspected) endStep();
    const frames = stalled && suspected ? describeStack(callFrames) : [];
    suspected = stalled;
    if (frames.length === 0) return;
    // In a hot loop V8 has thrown away the variables that the loop does not need, and shows them as undefined.
    for (const frame of frames) frame.variables = frame.variables.filter(({ type }) => type !== "undefined");
    write("stall", { frames, points: takePoints() });
    process.kill(process.pid, "SIGKILL");
  });
  new Worker(TICKER, { eval: true, execArgv: [] }).unref();
}

module.exports = { watchForStall };

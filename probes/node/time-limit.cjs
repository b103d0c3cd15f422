// Stops project code that does not end.
const { Script } = require("node:vm");

const caller = new Script("globalThis[Symbol.for('darn.work')]()");

class Hang extends Error {}

/**
 * Runs synchronous work, and throws a `Hang` if it takes longer than `seconds` by the clock.
 * @template Result
 * @param {() => Result} work
 * @param {number} seconds
 * @returns {Result}
 */
function limited(work, seconds) {
  /** @type {Record<symbol, unknown>} */ (globalThis)[Symbol.for("darn.work")] = work;
  try {
    return caller.runInThisContext({ timeout: Math.ceil(seconds * 1000), displayErrors: false });
  } catch (error) {
    throw /** @type {NodeJS.ErrnoException | undefined} */ (error)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT"
      ? new Hang("timed out")
      : error;
  }
}

module.exports = { Hang, limited };

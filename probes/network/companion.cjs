// What the programs have in common that start before a command and stay beside it (src/sandbox/companion.ts).
const { closeSync, openSync, rmSync, writeSync } = require("node:fs");

/**
 * Calls `start` with darn's plan. The command begins once that resolves; if it rejects, its message says why not.
 * @template Plan
 * @param {(plan: Plan) => Promise<unknown>} start
 */
function accompany(start) {
  const [pendingFile = "", plan = ""] = process.argv.slice(2);
  process.env.NODE_OPTIONS = process.env.DARN_NODE_OPTIONS ?? "";
  start(JSON.parse(plan)).then(
    () => {
      rmSync(pendingFile, { force: true });
      // The shell waits for these to close. Node must not give their numbers to a socket.
      for (const descriptor of [1, 2]) {
        closeSync(descriptor);
        openSync("/dev/null", "w");
      }
    },
    (error) => {
      writeSync(1, error.message);
      process.exit(1);
    },
  );
}

module.exports = { accompany };

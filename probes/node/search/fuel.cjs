// Stops an endless loop by the processor time that it has used, so that a busy machine is not taken for one.
const { Hang } = require("../time-limit.cjs");

const TURNS_BETWEEN_LOOKS = 200;
const WHILE = /^([^"'`\n]*?\bwhile\s*\()/gm;
const FOR = /^([^"'`\n]*?\bfor\s*\((?:[^;()\n]|\((?:[^;()\n]|\([^;()\n]*\))*\))*;)(\s*;)?/gm;

let turns = 0;
let deadline = Number.POSITIVE_INFINITY;

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** @param {number} seconds */
function refuel(seconds) {
  deadline = cpuSeconds() + seconds;
}

/** @type {Record<string, unknown>} */ (globalThis).__darnTurn = () => {
  if (++turns % TURNS_BETWEEN_LOOKS === 0 && cpuSeconds() > deadline) throw new Hang();
  return true;
};

/** Makes loops count their turns. One that follows a quote on its line may be text, and is left to the clock. */
function metered(/** @type {string} */ code) {
  return code
    .replace(WHILE, "$1__darnTurn(), ")
    .replace(FOR, (_, start, noCondition) => `${start}__darnTurn()${noCondition ?? ", "}`);
}

module.exports = { cpuSeconds, metered, refuel };

const { existsSync, readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { basename, join } = require("node:path");
const { Script } = require("node:vm");

const BUNDLE = join(__dirname, "../dist/darn.cjs");
const CODE_CACHE = join(__dirname, "../dist/darn.cache");

/**
 * Loads the bundle with the bytecode that the build saved, which spares most of the start-up time.
 * V8 ignores bytecode from another version of itself.
 * @returns {{ entry: typeof import("../src/cli/main.ts"), script: Script }}
 */
function loadBundle() {
  const cachedData = existsSync(CODE_CACHE) ? readFileSync(CODE_CACHE) : undefined;
  // The bytecode keeps the name that it was saved under, and a full path would be the builder's.
  const script = new Script(readFileSync(BUNDLE, "latin1"), { filename: basename(BUNDLE), cachedData });
  return { entry: script.runInThisContext()(createRequire(BUNDLE), BUNDLE), script };
}

module.exports = { BUNDLE, CODE_CACHE, loadBundle };

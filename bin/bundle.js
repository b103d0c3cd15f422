const { createHash } = require("node:crypto");
const { existsSync, readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { basename, join } = require("node:path");
const { Script } = require("node:vm");

const BUNDLE = join(__dirname, "../dist/darn.cjs");

/**
 * Loads the bundle with the bytecode that the build saved, which spares most of the start-up time.
 * V8 ignores bytecode from another version of itself, but of the source it checks only the length. So the bytecode's file
 * is named after the bundle's content.
 * @returns {{ entry: typeof import("../src/cli/main.ts"), script: Script, cacheFile: string }}
 */
function loadBundle() {
  const source = readFileSync(BUNDLE);
  const cacheFile = join(BUNDLE, `../darn.${createHash("sha256").update(source).digest("hex").slice(0, 16)}.cache`);
  const cachedData = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
  // The bytecode keeps the name that it was saved under, and a full path would be the builder's.
  const script = new Script(source.toString("latin1"), { filename: basename(BUNDLE), cachedData });
  return { entry: script.runInThisContext()(createRequire(BUNDLE), BUNDLE), script, cacheFile };
}

module.exports = { BUNDLE, loadBundle };

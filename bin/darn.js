#!/usr/bin/env node
const { existsSync } = require("node:fs");
const { BUNDLE, loadBundle } = require("./bundle.js");

async function start() {
  if (existsSync(BUNDLE)) process.exitCode = await loadBundle().entry.main(process.argv.slice(2));
  else console.error("darn: this copy has not been built. Run `npm ci` in its folder.");
}

// Only a run that reaches its end may exit with 0.
process.exitCode = 2;
void start();

// Runs rustdoc's tests for `cargo test`.
const { resolve } = require("node:path");
const { openEvents } = require("../node/runners/events.cjs");
const { append, decode, print, runChild } = require("./child.cjs");
const { readDoctests } = require("./libtest.cjs");

/** @typedef {import("./child.cjs").Command} Command */

/** @param {Command} command */
async function main(command) {
  const send = openEvents("cargo test");
  let output = "";
  await runChild(command, {
    stdout(line) {
      output = append(output, line);
      print(line);
    },
  });
  for (const { named, file, item, status, message } of readDoctests(decode(output))) {
    // The line is left out of the label, since any edit above the test would change it.
    send(/** @type {string} */ (status), {
      key: named,
      file: resolve(file),
      label: `doc ${item}`.trim(),
      name: item || file,
      message,
    });
  }
}

main(/** @type {Command} */ (process.argv.slice(2)));

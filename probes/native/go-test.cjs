// Runs one package's test binary for `go test`, which starts it in the package's folder.
const { readdirSync, readFileSync } = require("node:fs");
const { resolve } = require("node:path");
const { openEvents } = require("../node/runners/events.cjs");
const { decode, print, runChild } = require("./child.cjs");
const { GoOutput } = require("./go-output.cjs");

/** @typedef {import("./child.cjs").Command} Command */

/** @param {Command} command */
async function main([binary, ...args]) {
  // Before Go 1.20 there were no marks.
  const canReport =
    readFileSync(binary).includes("test2json") && !args.some((arg) => /^-test\.(bench|fuzz|list)=/.test(arg));
  if (!canReport) return runChild([binary, ...args]);

  const send = openEvents("go test");
  const files = filesByFunction();
  const verbosity = args.findLast((arg) => /^-test\.v(=|$)/.test(arg)) ?? "-test.v=false";
  const form = verbosity.endsWith("test2json") ? "json" : verbosity.endsWith("false") ? "plain" : "verbose";
  const output = new GoOutput(form, print, (event, key, message) => {
    const label = decode(key);
    const [name] = label.split("/");
    send(event, { key, file: files.get(name), label, name, message: decode(message) });
  });

  // `go test` gives both streams one pipe, and their order matters.
  /** @type {Command} */
  const merged = ["/bin/sh", "-c", 'exec "$0" "$@" 2>&1', binary];
  const flags = ["-test.v=test2json", ...args.filter((arg) => arg !== verbosity)];
  await runChild([...merged, ...flags], { stdout: (line) => output.read(line) });
  const panic = output.end();
  if (panic && process.exitCode) send("load-error", { message: decode(panic) });
}

function filesByFunction() {
  const files = readdirSync(".").filter((file) => file.endsWith("_test.go"));
  return new Map(
    files.flatMap((file) =>
      [...readFileSync(file, "utf8").matchAll(/^func +([^\s(]+)\(/gm)].map(([, name]) => [name, resolve(file)]),
    ),
  );
}

main(/** @type {Command} */ (process.argv.slice(2)));

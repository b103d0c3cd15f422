// Runs one test binary for `cargo test`. Results come from the harness's log file, which nothing printed can reach.
const { spawnSync } = require("node:child_process");
const { existsSync, readFileSync, rmSync } = require("node:fs");
const { availableParallelism } = require("node:os");
const { dirname, join, relative, resolve } = require("node:path");
const { openEvents } = require("../node/runners/events.cjs");
const { append, decode, print, runChild } = require("./child.cjs");
const { readFailures, readLog } = require("./libtest.cjs");

/** @typedef {import("./child.cjs").Command} Command */

const LOOK_INTERVAL_MS = 100;

/** @param {Command} command */
async function main(command) {
  const [binary, ...args] = command;
  const hasHarness = readFileSync(binary).includes("Write logs to the specified file");
  if (!hasHarness || args.some((arg) => /^(--list|--bench|--logfile|--help|-h)\b/.test(arg))) return runChild(command);

  const log = `${process.env.DARN_TEST_EVENTS}.${process.pid}`;
  const names = listTests(command);
  const report = reporter(binary, names.size);
  /** @type {Map<string, string>} */
  const reported = new Map();
  const threads = threadCount(args);
  const look = () => {
    const results = readLog(existsSync(log) ? readFileSync(log, "utf8") : "", names);
    // The harness starts tests in the order of its list, as threads become free.
    const running = [...names].filter((name) => !results.has(name)).slice(0, threads);
    for (const [name, status] of [...results, ...running.map((name) => /** @type {const} */ ([name, "started"]))]) {
      if (reported.get(name) !== status) report(status, name);
      reported.set(name, status);
    }
  };

  look();
  const timer = setInterval(look, LOOK_INTERVAL_MS);
  const printed = await runPrinting([binary, "--logfile", log, ...args]);
  clearInterval(timer);
  look();
  rmSync(log, { force: true });

  const messages = readFailures(printed.stdout);
  for (const [name, status] of reported) {
    if (status === "failed") report(status, name, messages.get(name) ?? printed.stderr);
    if (status === "started") report("failed", name, `The test's process ended before it did.\n${printed.stderr}`);
  }
}

/** @param {Command} command */
async function runPrinting(command) {
  let [stdout, stderr] = ["", ""];
  await runChild(command, {
    stdout(line) {
      stdout = append(stdout, line);
      print(line);
    },
    stderr(line) {
      if (line.startsWith("warning: `--logfile` is deprecated")) return;
      stderr = append(stderr, line);
      print(line, process.stderr);
    },
  });
  return { stdout: decode(stdout), stderr: decode(stderr) };
}

/** @param {Command} command */
function listTests([binary, ...args]) {
  const { stdout } = spawnSync(binary, ["--list", ...args], { encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY });
  return new Set(stdout.match(/^\S+(?=: (test|benchmark)$)/gm));
}

/** @param {string[]} args */
function threadCount(args) {
  const chosen = /--test-threads[= ](\d+)/.exec(args.join(" "))?.[1] ?? process.env.RUST_TEST_THREADS;
  return Number(chosen) || availableParallelism();
}

/**
 * @param {string} binary
 * @param {number} count
 */
function reporter(binary, count) {
  const send = openEvents("cargo test");
  send("planned", { message: String(count) });
  const sources = sourcesOf(binary);
  return (/** @type {string} */ status, /** @type {string} */ label, message = "") => {
    const path = label.split("::");
    send(status, { key: label, file: fileOf(path.slice(0, -1), sources), label, name: path.at(-1), message });
  };
}

/**
 * The files that rustc read, the crate's root first. It lists them relative to the workspace, at or above this folder.
 * @param {string} binary
 */
function sourcesOf(binary) {
  if (!existsSync(`${binary}.d`)) return [];
  const listed = readFileSync(`${binary}.d`, "utf8").match(/^.+\.rs(?=:$)/gm) ?? [];
  const files = listed.map((file) => file.replaceAll("\\ ", " "));
  let base = process.cwd();
  const isBase = () =>
    files[0] && !relative(".", resolve(base, files[0])).startsWith("..") && existsSync(resolve(base, files[0]));
  while (!isBase() && base !== dirname(base)) base = dirname(base);
  return files.map((file) => resolve(base, file));
}

/**
 * @param {string[]} modules
 * @param {string[]} sources
 */
function fileOf(modules, sources) {
  const [root = ""] = sources;
  const candidates = modules.flatMap((_, depth) => {
    const path = join(dirname(root), ...modules.slice(0, depth + 1));
    return [`${path}.rs`, join(path, "mod.rs")];
  });
  return candidates.findLast((file) => sources.includes(file)) ?? root;
}

main(/** @type {Command} */ (process.argv.slice(2)));

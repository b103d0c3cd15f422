const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { constants } = require("node:os");
const { silenceChildren } = require("../node/runners/events.cjs");

/** @typedef {[program: string, ...args: string[]]} Command */
/** @typedef {import("node:stream").Readable} Readable */

/** More of a test's output than this is not kept for its message. */
const MAX_TEXT_LENGTH = 1_000_000;

/**
 * Runs a program, and gives this process its exit status. A stream with a listener is handed over a line at a time,
 * one byte to a character, so that `print` can pass it on unchanged.
 * @param {Command} command
 * @param {{ stdout?: (line: string) => void, stderr?: (line: string) => void }} [listeners]
 */
async function runChild([program, ...args], { stdout, stderr } = {}) {
  silenceChildren();
  const child = spawn(program, args, { stdio: ["inherit", stdout ? "pipe" : "inherit", stderr ? "pipe" : "inherit"] });
  if (stdout) eachLine(/** @type {Readable} */ (child.stdout), stdout);
  if (stderr) eachLine(/** @type {Readable} */ (child.stderr), stderr);
  const closed = once(child, "close");
  const [status, signal] = await once(child, "exit");
  process.exitCode = status ?? 128 + constants.signals[/** @type {NodeJS.Signals} */ (signal)];
  // A server that a test left behind holds the pipes open.
  const patience = setTimeout(() => {
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  }, 1000);
  await closed;
  clearTimeout(patience);
}

/**
 * @param {Readable} stream
 * @param {(line: string) => void} listener
 */
function eachLine(stream, listener) {
  let partial = "";
  stream.setEncoding("latin1");
  stream.on("data", (/** @type {string} */ chunk) => {
    for (const piece of chunk.split(/(?<=\n)/)) {
      partial += piece;
      if (!piece.endsWith("\n") && partial.length < MAX_TEXT_LENGTH) continue;
      listener(partial);
      partial = "";
    }
  });
  stream.on("end", () => partial && listener(partial));
}

/**
 * @param {string} bytes
 * @param {NodeJS.WriteStream} [stream]
 */
function print(bytes, stream = process.stdout) {
  stream.write(bytes, "latin1");
}

/** @param {string} bytes */
function decode(bytes) {
  return Buffer.from(bytes, "latin1").toString();
}

/**
 * @param {string} text
 * @param {string} more
 */
function append(text, more) {
  return text.length < MAX_TEXT_LENGTH ? text + more : text;
}

module.exports = { append, decode, print, runChild };

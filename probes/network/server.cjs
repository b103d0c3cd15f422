// Starting one server, and waiting for it.
const { spawn } = require("node:child_process");
const { accessSync, closeSync, constants, openSync, readFileSync } = require("node:fs");
const { connect } = require("node:net");
const { delimiter, join } = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");

/**
 * How to start a server. With `readyLine`, it is not ready before its log has that.
 * @typedef {object} Start
 * @property {[program: string, ...args: string[]]} command
 * @property {Omit<import("node:child_process").SpawnOptions, "stdio">} [options]
 * @property {(number | "pipe")[]} [descriptors] From 3 on.
 * @property {RegExp} [readyLine]
 */

const POLL_MS = 10;
const LOG_TAIL = { lines: 30, characters: 3000 };

/** A process whose output goes to a log of its own. */
class LoggedProcess {
  /** How it ended, to follow its name in a sentence. @type {string | null} */
  ending = null;
  hasFailed = false;

  /**
   * @param {Start} start
   * @param {string} logFile
   */
  constructor({ command: [program, ...args], options, descriptors = [] }, logFile) {
    this.logFile = logFile;
    const log = openSync(logFile, "w");
    const child = spawn(program, args, { ...options, stdio: ["ignore", log, log, ...descriptors] });
    closeSync(log);
    this.ended = new Promise((resolve) => {
      /** @param {string} ending @param {boolean} hasFailed */
      const end = (ending, hasFailed) => resolve(Object.assign(this, { ending, hasFailed }));
      child.on("error", (error) => end(`could not be run (${error.message})`, true));
      child.on("exit", (code, signal) =>
        end(signal ? `was ended by ${signal}` : `exited with status ${code}`, code !== 0),
      );
    });
  }

  log() {
    try {
      return readFileSync(this.logFile, "utf8");
    } catch {
      // The command may have emptied /tmp.
      return "";
    }
  }

  /** @param {string} sentence Is followed by the end of the log. */
  explain(sentence) {
    const tail = this.log().trimEnd().split("\n").slice(-LOG_TAIL.lines).join("\n").slice(-LOG_TAIL.characters);
    return tail ? `${sentence}. It printed:\n${tail}` : `${sentence}, and printed nothing.`;
  }
}

/**
 * Whether something on the loopback takes a connection.
 * @param {number} port
 */
async function accepts(port) {
  /** @param {string} host */
  const at = (host) =>
    new Promise((resolve) => {
      const socket = connect(port, host, () => {
        // A socket can meet itself on a port that nobody has.
        resolve(socket.localPort !== port);
        socket.end().resume();
      }).on("error", () => resolve(false));
    });
  return (await at("127.0.0.1")) || (await at("::1"));
}

/**
 * Whether `holds` came true in time.
 * @param {() => boolean | Promise<boolean>} holds
 * @param {number} seconds
 */
async function until(holds, seconds) {
  const deadline = performance.now() + seconds * 1000;
  while (!(await holds())) {
    if (performance.now() > deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}

/**
 * The first of the folders on PATH, and then of `others`, that has all of `programs`.
 * @param {string[]} programs
 * @param {string[]} others
 */
function folderWith(programs, others) {
  const folders = [...(process.env.PATH ?? "").split(delimiter).filter((folder) => folder.startsWith("/")), ...others];
  return folders.find((folder) => programs.every((program) => isExecutable(join(folder, program))));
}

/** @param {string} file */
function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

module.exports = { LoggedProcess, accepts, folderWith, until };

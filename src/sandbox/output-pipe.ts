import { execFileSync } from "node:child_process";
import { closeSync, constants, existsSync, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { type OnReadOpts, Socket, type SocketConstructorOpts } from "node:net";
import { dirname, join } from "node:path";
import stripAnsi from "strip-ansi";
import { tryOr } from "../core/errors.ts";

export type OutputPipe = {
  /** For the command's standard output and error. Close it once the command has started. */
  writeEnd: number;
  bytes(): number;
  /** Waits for the last writer to go, though not for long, and gives the log as text. Rejects if it has gaps. */
  drain(): Promise<string>;
};

export const LAST_WRITER_GRACE_MS = 2000;
const END_POLL_MS = 10;
/** More than a FIFO holds, so that a writer which never stops cannot hold darn up. */
const MAX_READS = 32;
const HEAD_BYTES = 64 * 1024;
const TAIL_BYTES = 192 * 1024;
const readBuffer = Buffer.allocUnsafe(65_536);
const fifosInUse = new Set<string>();

/**
 * Streams a command's output to `logFile` through one fixed buffer. It takes a real FIFO: Node's own pipes are two
 * sockets, which lose the order of the lines and make `echo > /dev/stderr` fail.
 */
export function openOutputPipe(logFile: string, maxBytes: number): OutputPipe {
  const fifo = claimFifo(dirname(logFile));
  const readEnd = openSync(fifo, constants.O_RDONLY | constants.O_NONBLOCK);
  const writeEnd = openSync(fifo, "w");
  const log = openSync(logFile, "w+", 0o600);
  let bytes = 0;
  let writeError: unknown;

  const keep = (length: number): boolean => {
    try {
      if (bytes <= maxBytes) writeSync(log, readBuffer, 0, length);
    } catch (error) {
      writeError ??= error;
    }
    bytes += length;
    return true;
  };
  const options: SocketConstructorOpts & { onread: OnReadOpts } = {
    fd: readEnd,
    readable: true,
    writable: false,
    onread: { buffer: readBuffer, callback: keep },
  };
  const socket = new Socket(options).resume();
  const closed = new Promise((resolve) => socket.on("close", resolve));

  return {
    writeEnd,
    bytes: () => bytes,
    async drain() {
      const grace = setTimeout(() => socket.destroy(), LAST_WRITER_GRACE_MS);
      // On macOS, kqueue does not tell that a FIFO's last writer has gone. Reading does.
      const readToEnd = (): void => {
        if (!socket.destroyed && readAvailable(readEnd, keep)) socket.destroy();
      };
      const polling = setInterval(readToEnd, END_POLL_MS);
      readToEnd();
      await closed;
      clearInterval(polling);
      clearTimeout(grace);
      const text = readLog(log);
      closeSync(log);
      fifosInUse.delete(fifo);
      if (writeError) throw writeError;
      return text;
    },
  };
}

/** Hands on what waits in a FIFO that does not block. True once no writer is left. */
function readAvailable(fifo: number, keep: (length: number) => void): boolean {
  for (let reads = 0; reads < MAX_READS; reads++) {
    const length = tryOr(null, () => readSync(fifo, readBuffer));
    if (!length) return length === 0;
    keep(length);
  }
  return false;
}

function claimFifo(folder: string): string {
  const fifoAt = (number: number): string => join(folder, `pipe-${number}`);
  let number = 0;
  while (fifosInUse.has(fifoAt(number))) number++;
  const fifo = fifoAt(number);
  // Starting a program is most of the cost, and a run soon needs a second.
  if (!existsSync(fifo)) execFileSync("mkfifo", ["-m", "600", fifo, fifoAt(number + 1)]);
  fifosInUse.add(fifo);
  return fifo;
}

/** An open log as plain text: all of it, or its head and tail with the size of the gap. */
function readLog(file: number): string {
  const read = (position: number, length: number): string => {
    const bytes = Buffer.allocUnsafe(length);
    return stripAnsi(bytes.toString("utf8", 0, readSync(file, bytes, 0, length, position)));
  };
  const { size } = fstatSync(file);
  const gap = size - HEAD_BYTES - TAIL_BYTES;
  if (gap <= 0) return read(0, size);
  return `${read(0, HEAD_BYTES)}\n[… ${gap} bytes left out …]\n${read(size - TAIL_BYTES, TAIL_BYTES)}`;
}

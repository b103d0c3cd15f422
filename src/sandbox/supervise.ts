import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { constants } from "node:os";
import type { Ending, Execution } from "../core/execution.ts";
import { inMebibytes, LIMITS } from "./limits.ts";
import { LAST_WRITER_GRACE_MS, type OutputPipe, openOutputPipe } from "./output-pipe.ts";
import type { Channel, Launch } from "./sandbox.ts";

/** A started command, as each sandbox knows how to count and end it. */
export type Started = {
  child: ChildProcess;
  /** How often `overLimit` is worth its cost. */
  pollMilliseconds: number;
  /** The limit that its processes are over, or null. */
  overLimit(): string | null;
  /** Ends every process of the command. */
  kill(): void;
};

type Stdio = ["ignore" | "pipe", number | "pipe", number];

const WATCH_INTERVAL_MS = 25;

/** Runs a command to its end under darn's limits. Every sandbox shares this, and supplies only `start`. */
export async function supervise(launch: Launch, start: (stdio: Stdio) => Started): Promise<Execution> {
  const { signal, channel, logFile, timeoutSeconds } = launch;
  signal.throwIfAborted();
  const startedAt = performance.now();
  const pipe = openOutputPipe(logFile, LIMITS.outputBytes);
  const { child, pollMilliseconds, overLimit, kill } = startOn(pipe, launch, start);
  const spokenBytes = channel ? connect(child, channel) : () => 0;

  const isFlooding = (): boolean => pipe.bytes() + spokenBytes() > LIMITS.outputBytes;
  let lastPoll = startedAt;
  const reasonToStop = (): Ending | null => {
    const now = performance.now();
    const seconds = now - startedAt > timeoutSeconds * 1000 ? timeoutSeconds : launch.overdue?.(pipe.bytes());
    if (seconds) return { kind: "timed-out", seconds };
    if (isFlooding()) return flooded();
    if (now - lastPoll < pollMilliseconds) return null;
    lastPoll = now;
    const limit = overLimit();
    return limit === null ? null : { kind: "over-limit", limit };
  };
  const unwanted = channel ? AbortSignal.any([signal, channel.hangUp]) : signal;
  unwanted.addEventListener("abort", kill);
  // What the command leaves behind may hold its pipes open.
  child.on("exit", () => {
    kill();
    setTimeout(() => child.stdout?.destroy(), LAST_WRITER_GRACE_MS).unref();
  });
  let stoppedFor: Ending | null = null;
  const watchdog = setInterval(() => {
    stoppedFor ??= reasonToStop();
    if (stoppedFor || unwanted.aborted) kill();
  }, WATCH_INTERVAL_MS);

  let status: number;
  let output: string;
  try {
    const [code, killedBy] = (await once(child, "close")) as [number | null, NodeJS.Signals];
    status = code ?? 128 + constants.signals[killedBy];
  } finally {
    clearInterval(watchdog);
    unwanted.removeEventListener("abort", kill);
    output = await pipe.drain();
  }
  signal.throwIfAborted();
  return {
    ending: stoppedFor ?? (isFlooding() ? flooded() : { kind: "exited", status }),
    output,
    logFile,
    outputBytes: pipe.bytes(),
    milliseconds: performance.now() - startedAt,
  };
}

function startOn(pipe: OutputPipe, { channel }: Launch, start: (stdio: Stdio) => Started): Started {
  const log = pipe.writeEnd;
  try {
    return start(channel ? ["pipe", "pipe", log] : ["ignore", log, log]);
  } finally {
    closeSync(log);
  }
}

function flooded(): Ending {
  return { kind: "over-limit", limit: `${inMebibytes(LIMITS.outputBytes)} of output` };
}

/** Returns a count of what the command has said. There is no back-pressure: a slow reader must not delay its end. */
function connect({ stdin, stdout }: ChildProcess, { toCommand, fromCommand }: Channel): () => number {
  let bytes = 0;
  // Writing to a command that has ended is no error: its ending tells the rest.
  if (stdin) toCommand.pipe(stdin).on("error", () => {});
  stdout?.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes <= LIMITS.outputBytes) fromCommand.write(chunk);
  });
  return () => bytes;
}

import { CommanderError } from "commander";
import { Cancelled, messageOf, OutOfTime, SetupError } from "../core/errors.ts";
import { GitError } from "../workspace/git.ts";
import { buildProgram } from "./program.ts";
import { Terminal } from "./terminal.ts";

const SETUP_ERROR = 2;
const INTERRUPTED = 130;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs the command line, and returns its exit status. */
export async function main(args: readonly string[]): Promise<number> {
  const separator = args.includes("--") ? args.indexOf("--") : args.length;
  const [own, words] = [args.slice(0, separator), args.slice(separator + 1)];
  const terminal = new Terminal(process.env, own.includes("--json"));
  for (const name of STOP_SIGNALS) process.on(name, () => terminal.interrupt());
  // A reader such as `head` may leave early, which is no reason to stop a run halfway.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

  let name = "";
  try {
    const program = buildProgram({ terminal, words }).hook("preSubcommand", (_, command) => {
      name = command.name();
    });
    await program.parseAsync(own, { from: "user" });
    return terminal.exitStatus;
  } catch (error) {
    return explain(error, terminal, name);
  } finally {
    terminal.progress.stop();
  }
}

/** `name` is that of the command, if it came to one. */
function explain(error: unknown, terminal: Terminal, name: string): number {
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  if (terminal.signal.aborted || error instanceof Cancelled) {
    const id = name !== "verify" && terminal.progress.runId;
    const cause = error instanceof Cancelled ? error.message : "Interrupted.";
    terminal.fail(`${cause} Your files are as they were.${id ? ` \`darn resume ${id}\` carries on.` : ""}`);
    return INTERRUPTED;
  }
  if (error instanceof CommanderError) {
    if (error.code !== "commander.help")
      terminal.fail(`${error.message.replace(/^error: /, "")}\nSee \`darn ${name && `${name} `}--help\`.`);
  } else if (error instanceof SetupError || error instanceof OutOfTime || error instanceof GitError) {
    terminal.fail(error.message);
  } else if (/^(ENOSPC|EDQUOT)$/.test((error as NodeJS.ErrnoException).code ?? "")) {
    terminal.fail(`The disk is full (${messageOf(error)}). Free some space, or set DARN_HOME to another disk.`);
  } else {
    terminal.fail(`This is a fault in darn, and nothing was verified: ${error instanceof Error ? error.stack : error}`);
  }
  return SETUP_ERROR;
}

/** Loads what many runs need and the build's rehearsal does not, so that its bytecode is saved too. */
export async function warmUp(): Promise<void> {
  await import("../models/providers/anthropic.ts");
}

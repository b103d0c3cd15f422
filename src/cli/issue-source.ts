import type { Command } from "commander";
import { sentryEventAddress } from "../report/alerts/sentry-address.ts";
import { fileArgument } from "./invocation.ts";
import type { Terminal } from "./terminal.ts";

/** Any address but a Sentry issue's is taken for that of an issue or a pull request on a forge. */
export function isThreadAddress(source: string | undefined, { env }: Terminal): source is `http${string}` {
  return source !== undefined && /^https?:\/\//.test(source) && !sentryEventAddress(source, env);
}

export async function issueText(
  command: Command,
  source: string | undefined,
  terminal: Terminal,
): Promise<string | undefined> {
  if (source === undefined) return undefined;
  if (isThreadAddress(source, terminal)) return (await import("../bot/read-thread.ts")).readThread(source, terminal);
  if (!sentryEventAddress(source, terminal.env)) return reportText(command, source);
  return (await import("../report/alerts/sentry-issue.ts")).readSentryIssue(source, terminal.env, terminal.signal);
}

/** From a file, or for `-` from standard input. */
export async function reportText(command: Command, source: string): Promise<string> {
  if (source === "-" && process.stdin.isTTY) process.stderr.write("Paste the report, then press Ctrl-D.\n");
  const { readReport } = await import("../report/index.ts");
  return (await readReport(source === "-" ? { stream: process.stdin } : { file: fileArgument(command, source) })).text;
}

import { Console } from "node:console";
import { SetupError } from "../core/errors.ts";
import type { Host } from "../run/host.ts";
import type { Settings } from "../run/settings/schema.ts";

/** What a server on stdio was started with. No message from its client can change any of it. */
export type StdioOptions = Pick<Host, "env" | "signal"> & { version: string; settings: Settings };

/** Keeps standard output for the protocol. The signal aborts when the client leaves or the process is told to stop. */
export function takeStdio({ signal }: StdioOptions): AbortSignal {
  globalThis.console = new Console(process.stderr);
  const left = new AbortController();
  for (const event of ["end", "close"]) process.stdin.once(event, () => left.abort(new Error("The client has left.")));
  return AbortSignal.any([signal, left.signal]);
}

/** Why a run has no result, for the client. The stack of a fault goes to the server's log. */
export function explainFailure(error: unknown): string {
  if (error instanceof SetupError) return error.message;
  console.error(error);
  return `This is a fault in darn, and nothing was verified: ${error}`;
}

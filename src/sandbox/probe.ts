import { messageOf } from "../core/errors.ts";
import { firstLine } from "../core/text.ts";
import type { Sandbox, SandboxExceptions } from "./sandbox.ts";

/** Whether a sandbox works on this machine. `problem` and `remedy` are whole sentences. */
export type Probe =
  { works: true; open(exceptions: SandboxExceptions): Sandbox } | { works: false; problem: string; remedy: string };

/** What a program that failed under `execFile` had to say. */
export function stderrOf(error: unknown): string {
  return firstLine((error as { stderr?: string }).stderr || messageOf(error));
}

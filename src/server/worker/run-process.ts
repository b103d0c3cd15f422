import { type ChildProcess, spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { setPriority } from "node:os";
import { HALT_MILLISECONDS, type JobOrder, type RunUpdate, type ToRun, type TryResult } from "./protocol.ts";

/** Arguments for Node that start a program which calls `obeyWorker`. */
export type RunProgram = { args: readonly string[]; env: NodeJS.ProcessEnv };

const NICENESS = 10;
const KEPT_CHARACTERS = 2000;

/** One run, in a process of its own: its synchronous work holds up no webhook, and its crash takes nothing with it. */
export class RunProcess<Task> {
  /** Resolves once the process is gone. */
  readonly ended: Promise<TryResult>;
  private readonly child: ChildProcess;

  constructor({ args, env }: RunProgram, order: JobOrder<Task>, onUpdate: (update: RunUpdate) => void) {
    // In a group of its own, it gets no Ctrl-C that was meant for the worker.
    this.child = spawn(process.execPath, args, { env, stdio: ["ignore", "ignore", "pipe", "ipc"], detached: true });
    this.yieldToWebhooks();
    this.tell({ type: "order", order });
    let result: TryResult | undefined;
    let printed = "";
    this.child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      printed = (printed + text).slice(-KEPT_CHARACTERS);
    });
    this.child.on("message", (message: RunUpdate | TryResult) => {
      if (message.type === "spent" || "text" in message) return onUpdate(message);
      result = message;
      this.killSoon();
    });
    this.ended = new Promise((resolve) => {
      this.child.on("error", ({ message }) => resolve({ type: "failed", error: message }));
      this.child.on("close", (status, signal) => {
        const error = `The run's process ended with ${signal ?? `status ${status}`}. ${printed}`.trim();
        resolve(result ?? { type: "failed", error });
      });
    });
  }

  leasedUntil(until: number): void {
    this.tell({ type: "leased", until });
  }

  halt(): void {
    this.tell({ type: "halt" });
    this.killSoon();
  }

  private killSoon(): void {
    setTimeout(() => this.child.kill("SIGKILL"), HALT_MILLISECONDS).unref();
  }

  private tell(message: ToRun<Task>): void {
    // A process that is gone is dealt with when it closes.
    this.child.send(message, () => {});
  }

  private yieldToWebhooks(): void {
    const { pid } = this.child;
    if (!pid) return;
    try {
      setPriority(pid, NICENESS);
      // Linux may share the processor between sessions first, and then a process's own niceness counts for nothing.
      writeFileSync(`/proc/${pid}/autogroup`, String(NICENESS));
    } catch {
      // The worker is nicer than that already, or the system has no such groups.
    }
  }
}

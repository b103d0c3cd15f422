import { PassThrough } from "node:stream";
import { type Command, quoteWord } from "../core/command.ts";
import type { Execution } from "../core/execution.ts";
import type { Channel, Launch } from "../sandbox/sandbox.ts";

type StartCommand = (
  command: Command,
  limits: Pick<Launch, "timeoutSeconds" | "overdue">,
  channel: Channel,
) => Promise<Execution>;

/** A sandbox that is built before its one command is known. A shell waits in it, and then becomes that command. */
export class Standby {
  private readonly input = new PassThrough();
  private readonly dismissing = new AbortController();
  private readonly ended: Promise<Execution>;
  private readonly gone: Promise<void>;
  private isWaiting = true;
  private overdue = (): number | null => null;

  constructor(start: StartCommand, closed: AbortSignal) {
    const hangUp = AbortSignal.any([this.dismissing.signal, closed]);
    this.ended = start(
      ["/bin/sh", "-s"],
      { timeoutSeconds: Number.POSITIVE_INFINITY, overdue: () => this.overdue() },
      { toCommand: this.input, fromCommand: new PassThrough().resume(), hangUp },
    );
    const leave = (): void => {
      this.isWaiting = false;
    };
    this.gone = this.ended.then(leave, leave);
  }

  /** A shell would drop a NUL, and so run another command than the one given. */
  canRun(command: Command): boolean {
    return this.isWaiting && !command.some((word) => word.includes("\0"));
  }

  run(command: Command, timeoutSeconds: number): Promise<Execution> {
    const deadline = performance.now() + 1000 * timeoutSeconds;
    this.overdue = () => (performance.now() > deadline ? timeoutSeconds : null);
    this.isWaiting = false;
    // The working folder may have been replaced meanwhile. Only standard error leads to the log.
    this.input.end(`cd "$PWD" && unset OLDPWD && exec ${command.map(quoteWord).join(" ")} </dev/null >&2\n`);
    return this.ended;
  }

  dismiss(): Promise<void> {
    this.dismissing.abort();
    return this.gone;
  }
}

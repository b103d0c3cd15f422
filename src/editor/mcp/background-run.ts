import { setTimeout as sleep } from "node:timers/promises";
import { untilAborted } from "../../core/async.ts";
import type { Emit } from "../../core/events.ts";
import type { Host } from "../../run/host.ts";

/** A run that may outlast the call that started it. */
export class BackgroundRun<Value> {
  readonly outcome: Promise<Value>;
  private readonly started: Promise<void>;
  private readonly stopping = new AbortController();
  private readonly listeners = new Set<Emit>();

  constructor(
    work: (host: Host) => Promise<Value>,
    base: Omit<Host, "emit">,
    /** Unless it is given, it is known once the run has started. */
    public id: string | null,
  ) {
    let announce = (): void => {};
    this.started = new Promise((resolve) => {
      announce = resolve;
    });
    if (id !== null) announce();
    const emit: Emit = (event) => {
      if (event.type === "started") {
        this.id = event.id;
        announce();
      }
      for (const listener of this.listeners) listener(event);
    };
    const host = { ...base, emit, signal: AbortSignal.any([base.signal, this.stopping.signal]) };
    this.outcome = Promise.resolve(host).then(work);
  }

  /** The outcome, or null if the run still goes on after `seconds`. `cancelled` stops the run. */
  async follow(listener: Emit, cancelled: AbortSignal, seconds: number): Promise<Value | null> {
    const over = new AbortController();
    this.listeners.add(listener);
    void untilAborted(AbortSignal.any([cancelled, over.signal])).then(() => {
      if (!over.signal.aborted) this.stopping.abort(cancelled.reason);
    });
    const timeout = async (): Promise<null> => {
      await Promise.all([this.started, sleep(seconds * 1000, null, { signal: over.signal })]);
      return null;
    };
    try {
      return await Promise.race([this.outcome, timeout()]);
    } finally {
      over.abort();
      this.listeners.delete(listener);
    }
  }
}

import { randomUUID } from "node:crypto";
import { Cancelled } from "../core/errors.ts";
import type { Journal } from "../store/journal.ts";
import type { Host } from "./host.ts";

const POLL_MILLISECONDS = 250;

/** Lets any process that shares the journal cancel a run, or answer a question that its host is still waiting on. */
export class RemoteControl {
  readonly signal: AbortSignal;
  private readonly key = randomUUID();
  private readonly cancelling = new AbortController();
  private readonly waiting = new Map<string, { text: string; answer(isYes: boolean): void }>();
  private published: string | null = null;
  private ordersRead = 0;
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  private constructor(
    private readonly journal: Journal,
    private readonly id: string,
    private readonly host: Host,
  ) {
    this.signal = AbortSignal.any([host.signal, this.cancelling.signal]);
  }

  static async open(journal: Journal, id: string, host: Host): Promise<RemoteControl> {
    const remote = new RemoteControl(journal, id, host);
    await remote.publish();
    remote.pollSoon();
    return remote;
  }

  /** The first answer counts. A host with nobody attending refuses before the question is even published. */
  readonly confirm: Host["confirm"] = async (text, withdrawn) => {
    const key = randomUUID();
    const answered = new AbortController();
    const remotely = new Promise<boolean>((answer) => this.waiting.set(key, { text, answer }));
    const needless = AbortSignal.any([answered.signal, this.signal, ...(withdrawn ? [withdrawn] : [])]);
    try {
      const isYes = await Promise.race([this.host.confirm(text, needless), remotely]);
      this.signal.throwIfAborted();
      return isYes;
    } finally {
      this.waiting.delete(key);
      answered.abort();
    }
  };

  close(): void {
    this.isClosed = true;
    clearTimeout(this.timer);
  }

  private pollSoon(): void {
    if (this.isClosed) return;
    const poll = (): Promise<void> => this.publish().then(() => this.applyOrders());
    // A journal that is out of reach fails the run at its next write, and not here.
    const again = (): void => this.pollSoon();
    this.timer = setTimeout(() => poll().then(again, again), POLL_MILLISECONDS).unref();
  }

  private async publish(): Promise<void> {
    const keys = [...this.waiting.keys()].join();
    if (keys === this.published) return;
    const questions = [...this.waiting].map(([key, { text }]) => ({ key, text }));
    await this.journal.put(this.id, "sitting", { key: this.key, questions });
    this.published = keys;
  }

  private async applyOrders(): Promise<void> {
    const orders = await this.journal.read(this.id, "orders", this.ordersRead);
    this.ordersRead += orders.length;
    for (const order of orders.filter(({ sitting }) => sitting === this.key)) {
      if (order.type === "answer") this.waiting.get(order.question)?.answer(order.isYes);
      else this.cancel();
    }
  }

  private cancel(): void {
    this.cancelling.abort(new Cancelled("Cancelled from the dashboard."));
    for (const { answer } of this.waiting.values()) answer(false);
  }
}

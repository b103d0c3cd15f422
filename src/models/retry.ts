import { setTimeout as sleep } from "node:timers/promises";
import type { Fault } from "./faults.ts";
import { type AskOptions, ModelOutage } from "./model.ts";

export const MAX_TRIES = 6;
export const MAX_SILENCES = 3;
const MAX_WAIT_MS = 120_000;

export type RetryTiming = { firstWaitMs: number; silenceMs: number };

/** The passing faults of one request. */
export class Retries {
  private failures = 0;
  private silences = 0;

  constructor(
    private readonly server: string,
    private readonly firstWaitMs: number,
  ) {}

  /** Waits until another try is due, or throws ModelOutage if none is. */
  async waitAfter({ kind, detail, waitMs: asked }: Fault, { signal, onRetry }: AskOptions): Promise<void> {
    this.failures++;
    if (kind === "silence") this.silences++;
    if (this.failures === MAX_TRIES || this.silences === MAX_SILENCES) {
      throw new ModelOutage(`${this.server} gave no reply in ${this.failures} tries (${detail}).`);
    }
    // The jitter keeps parallel runs from coming back all at once.
    const waitMs = asked ?? this.firstWaitMs * 2 ** (this.failures - 1) * (1 + Math.random() / 4);
    const wait = `${Number((waitMs / 1000).toFixed(1))} s`;
    if (waitMs > MAX_WAIT_MS) throw new ModelOutage(`${this.server} asks for a wait of ${wait} (${detail}).`);
    onRetry?.(`The model did not answer (${detail}). Trying again in ${wait}.`);
    await sleep(Math.ceil(waitMs), null, { signal }).catch(() => signal.throwIfAborted());
  }
}

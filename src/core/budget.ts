import { countOf } from "./text.ts";
import { addUsage, NO_USAGE, type Usage } from "./usage.ts";

/** `maxAttempts` counts the rejected submissions of one conversation. The others hold across all of a run's agents. */
export type Limits = { maxSteps: number; maxAttempts: number; maxCostUsd: number | null };

/** What a run has spent on its models, and whether it may spend more. */
export class Budget {
  private inFlight = 0;
  private inFlightUsd = 0;
  private dearestRequestUsd = 0;
  private dearestTokenUsd = 0;

  constructor(
    readonly limits: Limits,
    public usage: Usage = NO_USAGE,
  ) {}

  /**
   * Makes one request if the limits allow it, and counts it. Otherwise says which limit does not. `addedTokens` is how
   * much longer it is than the request before it, and `leastUsd` what it is known to cost.
   */
  async spendOn<Reply extends { usage: Usage }>(
    request: () => Promise<Reply>,
    addedTokens = 0,
    leastUsd = 0,
  ): Promise<Reply | string> {
    const expectedUsd = Math.max(leastUsd, this.dearestRequestUsd + addedTokens * this.dearestTokenUsd);
    const refusal = this.refusal(expectedUsd);
    if (refusal) return refusal;
    this.inFlight++;
    this.inFlightUsd += expectedUsd;
    try {
      const reply = await request();
      this.usage = addUsage(this.usage, reply.usage);
      const costUsd = reply.usage.costUsd ?? 0;
      this.dearestRequestUsd = Math.max(this.dearestRequestUsd, costUsd);
      this.dearestTokenUsd = Math.max(
        this.dearestTokenUsd,
        costUsd / Math.max(1, reply.usage.inputTokens + reply.usage.outputTokens),
      );
      return reply;
    } finally {
      this.inFlight--;
      this.inFlightUsd -= expectedUsd;
    }
  }

  /** Whether no request at all is allowed any more. */
  get isSpent(): boolean {
    return this.refusal(this.dearestRequestUsd) !== null;
  }

  /** Requests under way count too, each at what it was expected to cost, and no less than this one. */
  private refusal(expectedUsd: number): string | null {
    const { maxSteps, maxCostUsd } = this.limits;
    if (this.usage.steps + this.inFlight >= maxSteps) {
      return `The run used all of its ${countOf(maxSteps, "step")} (--max-steps).`;
    }
    const spent = this.usage.costUsd ?? 0;
    const underWay = Math.max(this.inFlightUsd, this.inFlight * expectedUsd);
    if (maxCostUsd !== null && (spent >= maxCostUsd || spent + underWay + expectedUsd > maxCostUsd)) {
      return `Another request would go past the cost limit of $${maxCostUsd} (--max-cost).`;
    }
    return null;
  }
}

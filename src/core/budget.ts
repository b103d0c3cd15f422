import type { Emit } from "./events.ts";
import { countOf } from "./text.ts";
import { addCost, addUsage, type Cost, costOf, NO_COST, NO_USAGE, type Usage } from "./usage.ts";

/** `maxAttempts` counts the rejected submissions of one conversation. The others hold across all of a run's agents. */
type Limits = { maxSteps: number; maxAttempts: number; maxCost: Cost };

/** What a run has spent on its models, and whether it may spend more. */
export class Budget {
  usage: Usage;
  private spent: Cost;
  private readonly inFlight = new Set<Cost>();
  private maxRequestCost = NO_COST;
  private maxTokenCost = NO_COST;

  /** `past` holds what each request used that the run made before it was resumed. */
  constructor(
    readonly limits: Limits,
    past: readonly Usage[],
    private readonly emit: Emit,
  ) {
    this.usage = past.reduce(addUsage, NO_USAGE);
    this.spent = past.map(costOf).reduce(addCost, NO_COST);
  }

  /**
   * Makes one request if the limits allow it, and counts it. Otherwise says which limit does not. `addedTokens` is how
   * much longer it is than the request before it, and `least` what it is known to cost.
   */
  async spendOn<Reply extends { usage: Usage }>(
    request: () => Promise<Reply>,
    addedTokens = 0,
    least = NO_COST,
  ): Promise<Reply | string> {
    const expected = maxOf(least, addCost(this.maxRequestCost, times(this.maxTokenCost, addedTokens)));
    const refusal = this.refusal(expected);
    if (refusal) return refusal;
    this.inFlight.add(expected);
    try {
      const reply = await request();
      this.count(reply.usage);
      return reply;
    } finally {
      this.inFlight.delete(expected);
    }
  }

  /** Whether no model may be asked any more. The next may have a known price, so tokens do not decide that. */
  get isSpent(): boolean {
    return this.refusal({ ...this.maxRequestCost, unpricedTokens: 0 }) !== null;
  }

  private count(usage: Usage): void {
    const cost = costOf(usage);
    this.usage = addUsage(this.usage, usage);
    this.spent = addCost(this.spent, cost);
    this.maxRequestCost = maxOf(this.maxRequestCost, cost);
    this.maxTokenCost = maxOf(this.maxTokenCost, times(cost, 1 / Math.max(1, usage.inputTokens + usage.outputTokens)));
    this.emit({ type: "spent", cost, total: this.usage });
  }

  /** Requests under way count too, each at what it was expected to cost, and no less than this one. */
  private refusal(expected: Cost): string | null {
    const { maxSteps, maxCost } = this.limits;
    if (this.usage.steps + this.inFlight.size >= maxSteps) {
      return `The run used all of its ${countOf(maxSteps, "step")} (--max-steps).`;
    }
    const underWay = [...this.inFlight].map((each) => maxOf(each, expected));
    const after = [...underWay, expected].reduce(addCost, this.spent);
    if (this.spent.costUsd >= maxCost.costUsd || after.costUsd > maxCost.costUsd) {
      return `Another request would go past the cost limit of $${maxCost.costUsd} (--max-cost).`;
    }
    if (expected.unpricedTokens > 0 && after.unpricedTokens > maxCost.unpricedTokens) {
      const most = maxCost.unpricedTokens.toLocaleString("en-US");
      return `Another request would go past the limit of ${most} tokens of unknown price (--max-unpriced-tokens).`;
    }
    return null;
  }
}

function maxOf(one: Cost, other: Cost): Cost {
  return {
    costUsd: Math.max(one.costUsd, other.costUsd),
    unpricedTokens: Math.max(one.unpricedTokens, other.unpricedTokens),
  };
}

function times({ costUsd, unpricedTokens }: Cost, factor: number): Cost {
  return { costUsd: costUsd * factor, unpricedTokens: unpricedTokens * factor };
}

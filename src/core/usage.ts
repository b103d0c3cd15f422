export type Usage = {
  steps: number;
  /** All input, the cached part included. */
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** Null when the model's price is unknown. */
  costUsd: number | null;
};

export const NO_USAGE: Usage = { steps: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0, costUsd: 0 };

export function addUsage(total: Usage, more: Usage): Usage {
  return {
    steps: total.steps + more.steps,
    inputTokens: total.inputTokens + more.inputTokens,
    cachedTokens: total.cachedTokens + more.cachedTokens,
    outputTokens: total.outputTokens + more.outputTokens,
    costUsd: total.costUsd === null || more.costUsd === null ? null : total.costUsd + more.costUsd,
  };
}

/** What counts against a spending limit: dollars where the price is known, and tokens where it is not. */
export type Cost = { costUsd: number; unpricedTokens: number };

export const NO_COST: Cost = { costUsd: 0, unpricedTokens: 0 };

/** Of one request. */
export function costOf({ costUsd, inputTokens, outputTokens }: Usage): Cost {
  return costUsd === null ? { costUsd: 0, unpricedTokens: inputTokens + outputTokens } : { costUsd, unpricedTokens: 0 };
}

export function addCost(total: Cost, more: Cost): Cost {
  return { costUsd: total.costUsd + more.costUsd, unpricedTokens: total.unpricedTokens + more.unpricedTokens };
}

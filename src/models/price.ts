import { type Cost, costOf, NO_USAGE } from "../core/usage.ts";
import type { Model, Price } from "./model.ts";
import { recentCost } from "./recent-prices.ts";
import type { Tokens } from "./tokens.ts";

export function costAt(price: Price, tokens: Tokens): number {
  return (tokens.input * price.input + tokens.output * price.output) / 1e6;
}

/** By the price list that ships with darn, or null for a model that it lacks. */
export async function listedCost(provider: string, name: string, tokens: Tokens): Promise<number | null> {
  const recent = recentCost(provider, name, tokens);
  if (recent !== null) return recent;
  const { calcPrice } = await import("@pydantic/genai-prices");
  const usage = {
    input_tokens: tokens.input,
    cache_read_tokens: tokens.cacheRead,
    cache_write_tokens: tokens.cacheWrite,
    output_tokens: tokens.output,
  };
  const listed = calcPrice(usage, name, { providerId: provider });
  return listed && Object.keys(listed.model_price).length > 0 ? listed.total_price : null;
}

/** The least that a request of this length counts against a limit. */
export async function costOfPrompt(model: Model, inputTokens: number): Promise<Cost> {
  return costOf({ ...NO_USAGE, inputTokens, costUsd: await model.costOfInput(inputTokens) });
}

import { SetupError } from "../core/errors.ts";
import type { Terms } from "../core/events.ts";
import { chooseModel } from "../models/index.ts";
import type { Model } from "../models/model.ts";
import { readProjectEnv } from "../workspace/env-files.ts";
import type { RunSetup } from "./context.ts";
import type { Host } from "./host.ts";
import { chooseSearchEngine } from "./search-engine.ts";
import { kebabCase, maxCostOf, type Settings } from "./settings/schema.ts";

/**
 * The run's model, then the one that it escalates to. Empty when there is none. `hasCost` for a run whose
 * replies so far had a price, as those of some gateways do.
 */
export async function chooseModels({ project, settings }: RunSetup, host: Host, hasCost = false): Promise<Model[]> {
  const { model, baseUrl, escalateTo, escalateBaseUrl, price, contextWindow, toolFormat = "auto", maxCost } = settings;
  const common = { env: host.env, projectEnv: readProjectEnv(project), toolFormat, confirm: host.confirm };
  const first = await chooseModel({
    ...common,
    spec: model ?? null,
    baseUrl: baseUrl ?? null,
    price: ratesOf(price),
    window: contextWindow ?? null,
  });
  if (!first) {
    const needy = (["escalateTo", "review", "candidates"] as const).find(
      (name) => settings[name] && settings[name] !== 1,
    );
    if (needy)
      throw new SetupError(`--${kebabCase(needy)} needs a model.`, "Name one with --model, or set a provider's key.");
    return [];
  }
  // A mistake in these settings is told now, not after the check has run.
  chooseSearchEngine(settings);
  const sharesAddress = escalateTo?.split("/")[0] === first.id.split("/")[0];
  const address = escalateBaseUrl ?? (sharesAddress ? baseUrl : undefined) ?? null;
  const second = escalateTo
    ? await chooseModel({
        ...common,
        spec: escalateTo,
        baseUrl: address,
        price: ratesOf(settings.escalatePrice),
        window: null,
      })
    : null;

  const models = second ? [first, second] : [first];
  for (const each of maxCost === undefined || hasCost ? [] : models) {
    if ((await each.costOfInput(0)) !== null) continue;
    throw new SetupError(
      `--max-cost cannot be kept, because the price of ${each.id} is unknown.`,
      `Give it with --${each === first ? "price" : "escalate-price"} IN,OUT, in US dollars per million tokens, or use --max-unpriced-tokens instead.`,
    );
  }
  return models;
}

export function termsOf(settings: Settings, models: readonly Model[]): Terms {
  const { embeddings: model, embeddingsUrl = "" } = settings;
  const address = model?.startsWith("compatible/") && URL.parse(embeddingsUrl)?.origin;
  return {
    recipients: [
      ...models.map(({ id, address }) => ({ model: id, address })),
      ...(model && address ? [{ model, address }] : []),
    ],
    maxCost: models.length > 0 ? maxCostOf(settings) : null,
  };
}

function ratesOf(price: string | undefined): { input: number; output: number } | null {
  const [input = 0, output = 0] = price?.split(",").map(Number) ?? [];
  return price ? { input, output } : null;
}

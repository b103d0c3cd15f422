import { randomUUID } from "node:crypto";
import { GoogleGenerativeAILanguageModel } from "@ai-sdk/google/internal";
import type { JSONObject, LanguageModelV3 } from "@ai-sdk/provider";
import { type Effort, thinkingBudget } from "../effort.ts";
import { versionOf } from "../families.ts";
import type { Endpoint, Wire } from "./wire.ts";

const LEVELS = { none: "minimal", low: "low", medium: "medium", high: "high", xhigh: "xhigh", max: "xhigh" };

export function geminiWire({ name, baseUrl, key, fetch }: Endpoint): Wire {
  return generateContentWire(
    new GoogleGenerativeAILanguageModel(name, {
      provider: "google.generative-ai",
      baseURL: baseUrl,
      headers: { "x-goog-api-key": key?.value },
      generateId: randomUUID,
      fetch,
    }),
  );
}

/** Gemini's format, wherever it is served. */
export function generateContentWire(client: LanguageModelV3): Wire {
  return {
    client,
    optionsFor: ({ effort }, maxOutputTokens) => ({
      providerOptions: { google: { thinkingConfig: thinkingConfig(client.modelId, effort, maxOutputTokens) } },
      maxOutputTokens,
    }),
  };
}

/** Gemini thinks unasked. */
function thinkingConfig(name: string, effort: Effort | null, replyTokens: number | undefined): JSONObject | undefined {
  if (effort === null || effort === "auto") return undefined;
  const takesBudget = Math.floor(versionOf("gemini", name)) === 2;
  return takesBudget ? { thinkingBudget: thinkingBudget(effort, replyTokens) } : { thinkingLevel: LEVELS[effort] };
}

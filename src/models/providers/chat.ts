import { type MetadataExtractor, OpenAICompatibleChatLanguageModel } from "@ai-sdk/openai-compatible";
import type { JSONObject } from "@ai-sdk/provider";
import { bearer } from "../../http/send.ts";
import { openAiEffort } from "../effort.ts";
import { isClaude } from "../families.ts";
import type { RequestForm } from "../request-form.ts";
import type { Endpoint, Wire } from "./wire.ts";

const REASONING_FIELDS = ["reasoning_content", "reasoning"] as const;

type Delta = { reasoning_content?: unknown; reasoning?: unknown; reasoning_details?: JSONObject[] };
type Reasoning = { reasoning_content?: string; reasoning?: string; reasoning_details?: JSONObject[] };

/** Chat Completions, as OpenAI and the many servers that copy it speak it. */
export function chatWire({ provider, name, baseUrl, key, fetch }: Endpoint): Wire {
  return {
    client: new OpenAICompatibleChatLanguageModel(name, {
      // The SDK files a call's thought signature under this name, but replays it only from "google".
      provider: "google",
      url: ({ path }) => baseUrl + path,
      headers: () => bearer(key?.value),
      includeUsage: true,
      metadataExtractor: reasoningKeeper,
      transformRequestBody: ["openai", "azure"].includes(provider) ? renameOutputLimit : undefined,
      fetch,
    }),
    leaksCalls: true,
    // The SDK sends what it does not know of these options as it is.
    optionsFor: (form, maxOutputTokens) => ({
      providerOptions: { google: { ...reasoningFields(name, baseUrl, form), ...cacheFields(name, form) } },
      maxOutputTokens,
    }),
  };
}

function reasoningFields(name: string, baseUrl: string, { effort }: RequestForm): JSONObject {
  const isOpenRouter = /(^|\.)openrouter\.ai$/.test(new URL(baseUrl).hostname);
  const level = openAiEffort(name, effort);
  if (!isOpenRouter) return { reasoningEffort: level };
  // Not every gateway gives Claude its thinking back, as this one does, so only here is it asked for by default.
  const asked = level ?? (effort === "auto" && isClaude(name) ? "high" : undefined);
  return { reasoning: asked && { effort: asked } };
}

/** Claude caches only when asked. At a gateway, this field has the end of each request marked. */
function cacheFields(name: string, { asksForCache }: RequestForm): JSONObject {
  return asksForCache && isClaude(name) ? { cache_control: { type: "ephemeral" } } : {};
}

function renameOutputLimit({ max_tokens, ...body }: Record<string, unknown>): Record<string, unknown> {
  return { ...body, max_completion_tokens: max_tokens };
}

/** Keeps reasoning under the field names that the server used, even when empty: each refuses the others' names. */
const reasoningKeeper: MetadataExtractor = {
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    const kept: Reasoning = {};
    return {
      processChunk: (chunk) => keep(kept, (chunk as { choices?: { delta?: Delta }[] }).choices?.[0]?.delta ?? {}),
      buildMetadata: () => (Object.keys(kept).length > 0 ? { openaiCompatible: kept } : undefined),
    };
  },
};

function keep(kept: Reasoning, delta: Delta): void {
  for (const field of REASONING_FIELDS) {
    const piece = delta[field];
    if (typeof piece === "string") kept[field] = (kept[field] ?? "") + piece;
  }
  if (!Array.isArray(delta.reasoning_details)) return;
  kept.reasoning_details ??= [];
  for (const detail of delta.reasoning_details) addDetail(kept.reasoning_details, detail);
}

/** OpenRouter streams one block of thinking in many pieces, and its signature covers the whole. */
function addDetail(details: JSONObject[], piece: JSONObject): void {
  const last = details.at(-1);
  if (piece.type === "reasoning.text" && last?.type === piece.type && last.index === piece.index) {
    last.text = `${last.text ?? ""}${piece.text ?? ""}`;
    last.signature ||= piece.signature;
  } else {
    details.push({ ...piece });
  }
}

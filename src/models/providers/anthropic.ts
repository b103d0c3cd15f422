import { AnthropicMessagesLanguageModel } from "@ai-sdk/anthropic/internal";
import type { JSONObject, LanguageModelV3 } from "@ai-sdk/provider";
import { thinkingBudget } from "../effort.ts";
import { versionOf } from "../families.ts";
import type { RequestForm } from "../request-form.ts";
import type { Endpoint, Wire, WireOptions } from "./wire.ts";

const FIRST_THAT_THINKS = 4;
const FIRST_ADAPTIVE = 4.6;

export function anthropicWire({ name, baseUrl, key, fetch }: Endpoint): Wire {
  const headers = { "anthropic-version": "2023-06-01", "x-api-key": key?.value };
  const config = { provider: "anthropic", baseURL: baseUrl, headers, fetch };
  return messagesWire(new AnthropicMessagesLanguageModel(name, config));
}

/** Anthropic's Messages, wherever they are served. */
export function messagesWire(client: LanguageModelV3): Wire {
  const version = versionOf("claude", client.modelId);
  return {
    client,
    cacheMark: { anthropic: { cacheControl: { type: "ephemeral" } } },
    optionsFor: (form, replyTokens) =>
      version >= FIRST_ADAPTIVE
        ? { providerOptions: { anthropic: adaptiveThinking(form) }, maxOutputTokens: replyTokens }
        : budgetedThinking(form, version, replyTokens),
  };
}

function adaptiveThinking({ effort, staleThinking }: RequestForm): JSONObject {
  const binding =
    staleThinking === "dropped-by-server" ? { blockBinding: { prefixMismatchBehavior: "drop_block" } } : undefined;
  if (effort === null) return { thinking: binding };
  // For a model that always thinks, the SDK leaves `disabled` out, and the effort is what counts.
  if (effort === "none") return { thinking: binding ?? { type: "disabled" }, effort: "low" };
  return { thinking: { type: "adaptive", ...binding }, effort: effort === "auto" ? undefined : effort };
}

function budgetedThinking({ effort }: RequestForm, version: number, replyTokens: number | undefined): WireOptions {
  const isAsked = effort !== null && (effort !== "auto" || version >= FIRST_THAT_THINKS);
  const budgetTokens = isAsked ? thinkingBudget(effort, replyTokens) : 0;
  return {
    providerOptions: budgetTokens ? { anthropic: { thinking: { type: "enabled", budgetTokens } } } : undefined,
    // The SDK adds the budget to this.
    maxOutputTokens: replyTokens && replyTokens - budgetTokens,
  };
}

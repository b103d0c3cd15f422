import { OpenAIResponsesLanguageModel } from "@ai-sdk/openai/internal";
import type { LanguageModelV3 } from "@ai-sdk/provider";
import { bearer } from "../../http/send.ts";
import { openAiEffort } from "../effort.ts";
import { versionOf } from "../families.ts";
import type { Endpoint, Wire } from "./wire.ts";

export function openAiWire({ name, baseUrl, key, fetch }: Endpoint): Wire {
  return responsesWire(
    new OpenAIResponsesLanguageModel(name, {
      provider: "openai.responses",
      url: ({ path }) => baseUrl + path,
      headers: () => bearer(key?.value),
      fetch,
    }),
  );
}

/** OpenAI's Responses, wherever they are served. */
export function responsesWire(client: LanguageModelV3): Wire {
  // Few of these can stop reasoning, and for the others the SDK would leave `none` out.
  const alwaysReasons = versionOf("gpt", client.modelId) >= 6;
  return {
    client,
    isStrictByDefault: true,
    optionsFor({ effort }, maxOutputTokens) {
      const reasoningEffort = openAiEffort(client.modelId, effort === "none" && alwaysReasons ? "low" : effort);
      // The SDK knows a model that reasons only by OpenAI's own name for it, which a deployment may not have.
      const reasoning = reasoningEffort && { reasoningEffort, forceReasoning: true };
      // The server then keeps nothing, and the SDK asks for reasoning in encrypted form so that it can be replayed.
      return { providerOptions: { openai: { store: false, ...reasoning } }, maxOutputTokens };
    },
  };
}

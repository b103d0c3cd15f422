import { OpenAIResponsesLanguageModel } from "@ai-sdk/openai/internal";
import { bearer } from "../../http/send.ts";
import type { Endpoint, Wire } from "./wire.ts";

export function responsesWire({ name, baseUrl, key, fetch }: Endpoint): Wire {
  return {
    client: new OpenAIResponsesLanguageModel(name, {
      provider: "openai.responses",
      url: ({ path }) => baseUrl + path,
      headers: () => bearer(key?.value),
      fetch,
    }),
    // OpenAI then keeps nothing, and the SDK asks for reasoning in encrypted form so that it can be replayed.
    options: { openai: { store: false } },
  };
}

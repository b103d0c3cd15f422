import { openAiEffort } from "../effort.ts";
import { isClaude } from "../families.ts";
import { messagesWire } from "./anthropic.ts";
import { createAmazonBedrock, createBedrockAnthropic } from "./bedrock.lazy.ts";
import type { Endpoint, Wire } from "./wire.ts";

/** Claude is asked in its own format, which has all of its features, and any other model through Converse. */
export function bedrockWire({ name, baseUrl, region, key, login, fetch: send }: Endpoint): Wire {
  const settings: Parameters<typeof createBedrockAnthropic>[0] & { headers?: undefined } = {
    baseURL: baseUrl,
    region,
    // Given nothing, the SDK would look in the process's own environment.
    apiKey: key?.value ?? "",
    credentialProvider: async () => {
      const { keyId = "", secret = "", sessionToken } = login?.current ?? {};
      return { accessKeyId: keyId, secretAccessKey: secret, sessionToken };
    },
    // This provider needs a real Response.
    fetch: async (url, init) => {
      const { body, status, headers } = await send(url, init);
      return new Response(body, { status, headers });
    },
  };
  if (isClaude(name)) return messagesWire(createBedrockAnthropic(settings)(name));
  return {
    client: createAmazonBedrock(settings)(name),
    optionsFor({ effort }, maxOutputTokens) {
      const maxReasoningEffort = openAiEffort(name, effort === "none" ? null : effort);
      // Nova needs the type as well, and the SDK sends none to OpenAI's models.
      const reasoningConfig = maxReasoningEffort && { type: "enabled", maxReasoningEffort };
      return { providerOptions: { bedrock: { reasoningConfig } }, maxOutputTokens };
    },
  };
}

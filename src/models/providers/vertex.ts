import { bearer } from "../../http/send.ts";
import { isClaude } from "../families.ts";
import { withHeaders } from "../transport.ts";
import { messagesWire } from "./anthropic.ts";
import { generateContentWire } from "./gemini.ts";
import { createVertex, createVertexAnthropic } from "./vertex.lazy.ts";
import type { Endpoint, Wire } from "./wire.ts";

export function vertexWire({ name, baseUrl, key, login, fetch }: Endpoint): Wire {
  const token = (): string => login?.current.secret ?? "";
  if (isClaude(name)) {
    const baseURL = `${baseUrl}/publishers/anthropic/models`;
    return messagesWire(createVertexAnthropic({ baseURL, fetch, generateAuthToken: async () => token() })(name));
  }
  // Only a key keeps the SDK from signing in by itself. Where there is none, the token takes a stand-in's place.
  const signIn = key
    ? { apiKey: key.value, fetch }
    : { apiKey: "unused", fetch: withHeaders(fetch, () => ({ "x-goog-api-key": undefined, ...bearer(token()) })) };
  return generateContentWire(createVertex({ baseURL: `${baseUrl}/publishers/google`, ...signIn })(name));
}

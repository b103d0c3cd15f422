import { bearer } from "../../http/send.ts";
import { withHeaders } from "../transport.ts";
import { createAzure } from "./azure.lazy.ts";
import { chatWire } from "./chat.ts";
import { responsesWire } from "./responses.ts";
import type { Endpoint, Wire } from "./wire.ts";

/** The name is a deployment's. Those of other makers' models may have only Chat Completions. */
export function azureWire(endpoint: Endpoint, usesResponses: boolean): Wire {
  const { name, baseUrl, key, login, fetch } = endpoint;
  if (!usesResponses) {
    const signIn = (): Record<string, string> => (key ? { "api-key": key.value } : bearer(login?.current.secret));
    return chatWire({ ...endpoint, key: null, fetch: withHeaders(fetch, signIn) });
  }
  const signIn = login ? { tokenProvider: async () => login.current.secret } : { apiKey: key?.value };
  return responsesWire(createAzure({ baseURL: baseUrl, fetch, ...signIn }).responses(name));
}

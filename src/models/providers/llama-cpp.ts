import { json } from "node:stream/consumers";
import { bearer, send } from "../transport.ts";
import type { Endpoint } from "./wire.ts";

/** How its server names itself in every reply. */
export const LLAMA_CPP = "llama.cpp";

const LOOKUP_MS = 30_000;

type Properties = { chat_template_caps?: { supports_tools?: boolean; supports_tool_calls?: boolean } };

/** llama.cpp takes tools, and the model's earlier calls, even where the chat template has no place to show them. */
export async function dropsTools({ baseUrl, key }: Endpoint, signal: AbortSignal): Promise<boolean> {
  const sending = { headers: bearer(key?.value), signal, silenceMs: LOOKUP_MS };
  const properties = await send(new URL("props", baseUrl), sending)
    .then(json)
    .catch(() => null);
  const template = (properties as Properties | null)?.chat_template_caps;
  return template?.supports_tools === false || template?.supports_tool_calls === false;
}

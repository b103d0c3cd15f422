import { askServer } from "../transport.ts";
import type { Endpoint } from "./wire.ts";

/** How its server names itself in every reply. */
export const LLAMA_CPP = "llama.cpp";

const LOOKUP_MS = 30_000;

type Properties = { chat_template_caps?: { supports_tools?: boolean; supports_tool_calls?: boolean } };

/** llama.cpp takes tools, and the model's earlier calls, even where the chat template has no place to show them. */
export async function dropsTools(endpoint: Endpoint, signal: AbortSignal): Promise<boolean> {
  const properties = await askServer(endpoint, "props", LOOKUP_MS, signal);
  const template = (properties as Properties | null)?.chat_template_caps;
  return template?.supports_tools === false || template?.supports_tool_calls === false;
}

import type { Message, Request } from "./model.ts";

const BRIDGE: Message = { role: "assistant", text: "I see.", calls: [] };

/** The same request for a server that takes a user's turn only after the model's, as Mistral's and Gemma's do. */
export function alternating(request: Request): Request {
  const messages = request.messages.flatMap((message, index) => {
    const before = request.messages[index - 1];
    return message.role === "user" && before && before.role !== "assistant" ? [BRIDGE, message] : [message];
  });
  return { ...request, messages };
}

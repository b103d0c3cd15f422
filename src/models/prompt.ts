import type {
  LanguageModelV3CallOptions,
  LanguageModelV3Message,
  LanguageModelV3ToolResultPart,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import type { Message, Request, ToolResult } from "./model.ts";
import type { Wire } from "./providers/wire.ts";
import { replayed } from "./replay.ts";
import type { RequestForm } from "./request-form.ts";
import { inTextFormat } from "./text-tools.ts";

const FILLER_REPLY: Message = { role: "assistant", text: "I see.", calls: [] };

/** A request in the SDK's terms. The same history always gives the same bytes, so that caches hold. */
export function callOptionsOf(
  asked: Request,
  model: string,
  wire: Wire,
  form: RequestForm,
): LanguageModelV3CallOptions {
  const worded = form.usesTextTools ? inTextFormat(asked) : asked;
  const request = form.alternates ? alternating(worded) : worded;
  const author = form.staleThinking === "left-out" ? null : model;
  const system: LanguageModelV3Message[] = request.system.trim()
    ? [{ role: "system", content: request.system.toWellFormed() }]
    : [];
  const turns = request.messages
    .map((message) => promptOf(message, author))
    .filter(({ content }) => content.length > 0);
  const prompt = [...system, ...turns];
  if (wire.cacheMark && form.asksForCache) markForCache(prompt, wire.cacheMark);
  const strict = wire.isStrictByDefault ? false : undefined;
  const tools = request.tools.map((tool) => ({ type: "function" as const, strict, ...tool }));
  return { prompt, tools };
}

/** The same request for a server that takes a user's turn only after the model's, as Mistral's and Gemma's do. */
function alternating(request: Request): Request {
  const messages = request.messages.flatMap((message, index) => {
    const before = request.messages[index - 1];
    return message.role === "user" && before && before.role !== "assistant" ? [FILLER_REPLY, message] : [message];
  });
  return { ...request, messages };
}

/** Only what `model` itself thought goes back. */
function promptOf(message: Message, model: string | null): LanguageModelV3Message {
  switch (message.role) {
    case "user":
      return { role: "user", content: [{ type: "text", text: sendable(message.text) }] };
    case "assistant":
      return replayed(message, model);
    case "tool":
      return { role: "tool", content: message.results.map(resultPart) };
  }
}

function resultPart({ id, name, ok, output }: ToolResult): LanguageModelV3ToolResultPart {
  const type = ok ? "text" : "error-text";
  return { type: "tool-result", toolCallId: id, toolName: name, output: { type, value: sendable(output) } };
}

/** Providers refuse blank text, and half of a surrogate pair. */
function sendable(text: string): string {
  return text.trim() ? text.toWellFormed() : "(empty)";
}

/**
 * Marks the system prompt, which outlives a restart; the end of this request; and the end of the one before, since a
 * mark finds an earlier one only within 20 blocks, which one step of parallel calls can exceed.
 */
function markForCache(prompt: LanguageModelV3Message[], mark: SharedV3ProviderOptions): void {
  const lastReply = prompt.findLastIndex(({ role }) => role === "assistant");
  for (const message of [prompt[0], prompt[lastReply - 1], prompt.at(-1)]) {
    if (message) message.providerOptions = mark;
  }
}

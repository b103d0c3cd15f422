import type { LanguageModelV3Message, SharedV3ProviderMetadata } from "@ai-sdk/provider";
import type { AssistantMessage, ToolCall } from "./model.ts";
import type { Prose, Turn } from "./turn.ts";

type AssistantPrompt = Extract<LanguageModelV3Message, { role: "assistant" }>;
type AssistantContent = AssistantPrompt["content"];

/** A reply's parts in their order. Each call part stands for the next of the message's calls. */
type Replay = {
  model: string;
  parts: (Prose | { type: "call"; metadata?: SharedV3ProviderMetadata })[];
  /** Fields of a Chat Completions message. */
  fields?: SharedV3ProviderMetadata[string];
};

/** What must go back with this turn beyond its text and calls, if anything. */
export function replayOf(model: string, { parts, metadata }: Turn): Replay | undefined {
  const fields = metadata?.openaiCompatible;
  if (!fields && !parts.some((part) => part.metadata)) return undefined;
  const kept = parts.flatMap((part): Replay["parts"] => {
    if (part.type === "call") return [{ type: "call", metadata: part.metadata }];
    // Reasoning that bears no signature is either among the fields or not wanted back.
    return part.type === "text" || part.metadata ? [part] : [];
  });
  return { model, parts: kept, fields };
}

/** A past reply as `model` should see it. Another model's signatures mean nothing to it, and are left out. */
export function replayed(message: AssistantMessage, model: string | null): AssistantPrompt {
  const replay = message.replay as Replay | undefined;
  const { parts, fields }: Omit<Replay, "model"> =
    replay?.model === model ? replay : { parts: [{ type: "text", text: message.text }] };
  const calls = [...message.calls];
  const content = parts.flatMap((part): AssistantContent => {
    if (part.type === "call") return calls.splice(0, 1).map((call) => callPart(call, part.metadata));
    if (part.type === "text" && !part.text.trim()) return [];
    return [{ type: part.type, text: part.text.toWellFormed(), providerOptions: part.metadata }];
  });
  content.push(...calls.map((call) => callPart(call, undefined)));
  return { role: "assistant", content, providerOptions: fields && { openaiCompatible: fields } };
}

function callPart(
  { id, name, input }: ToolCall,
  metadata: SharedV3ProviderMetadata | undefined,
): AssistantContent[number] {
  return { type: "tool-call", toolCallId: id, toolName: name, input, providerOptions: metadata };
}

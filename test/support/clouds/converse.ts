/** Bedrock's Converse, put into and out of Anthropic's format, so that the scripted model's rules hold for it. */
import { demand } from "../model-server/script.ts";

type Block = {
  text?: string;
  toolUse?: { toolUseId: string; name: string; input: unknown };
  toolResult?: { toolUseId: string; content: { text: string }[] };
};
type Body = {
  system?: Block[];
  messages: { role: string; content: Block[] }[];
  inferenceConfig?: { maxTokens?: number };
  toolConfig?: { tools: { toolSpec: { name: string; description: string; inputSchema: { json: object } } }[] };
};
type MessagesEvent = {
  type: string;
  index?: number;
  content_block?: { type: string; id: string; name: string };
  delta?: { text?: string; partial_json?: string; stop_reason?: string };
};

export function asMessagesBody({ system = [], messages, inferenceConfig, toolConfig }: Body): object {
  demand(
    messages.every(({ role }, at) => role === (at % 2 ? "assistant" : "user")),
    "turns must alternate",
  );
  return {
    max_tokens: inferenceConfig?.maxTokens ?? 4096,
    system: system.map(blockOf),
    messages: messages.map(({ role, content }) => ({ role, content: content.map(blockOf) })),
    tools: toolConfig?.tools.map(({ toolSpec: { inputSchema, ...tool } }) => ({
      ...tool,
      input_schema: inputSchema.json,
    })),
  };
}

function blockOf({ text, toolUse, toolResult }: Block): object {
  if (toolUse) return { type: "tool_use", id: toolUse.toolUseId, name: toolUse.name, input: toolUse.input };
  if (toolResult)
    return { type: "tool_result", tool_use_id: toolResult.toolUseId, content: toolResult.content[0]?.text };
  demand(text !== undefined, "this model takes no such block");
  return { type: "text", text };
}

export function asConverseEvents({ type, index, content_block: block, delta }: MessagesEvent): [string, object][] {
  const at = { contentBlockIndex: index };
  if (type === "message_start") return [["messageStart", { role: "assistant" }]];
  if (block?.type === "tool_use")
    return [["contentBlockStart", { ...at, start: { toolUse: { toolUseId: block.id, name: block.name } } }]];
  if (delta?.text) return [["contentBlockDelta", { ...at, delta: { text: delta.text } }]];
  if (delta?.partial_json) return [["contentBlockDelta", { ...at, delta: { toolUse: { input: delta.partial_json } } }]];
  if (type === "content_block_stop") return [["contentBlockStop", at]];
  if (delta?.stop_reason) return [["messageStop", { stopReason: delta.stop_reason }]];
  return type === "message_stop"
    ? [["metadata", { usage: { inputTokens: 100, outputTokens: 10, totalTokens: 110 } }]]
    : [];
}

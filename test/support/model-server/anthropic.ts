import { demand, event, halves, jsonOf, type Outgoing, signatureOf, type Turn, type Wire } from "./script.ts";

type Block =
  | { type: "text"; text: string }
  | { type: "thinking"; thinking: string; signature: string }
  | { type: "redacted_thinking"; data: string }
  | { type: "tool_use"; id: string; name: string; input: unknown }
  | { type: "tool_result"; tool_use_id: string; content: string };
type Message = { role: "user" | "assistant"; content: Block[] };
type Body = {
  model?: string;
  max_tokens?: number;
  thinking?: { type?: string; budget_tokens?: number };
  output_config?: { effort?: string };
  system?: Block[];
  tools?: { name: string; description: string; input_schema: unknown }[];
  messages: Message[];
};

const MAX_BREAKPOINTS = 4;

export const anthropic: Wire<Body> = {
  name: "anthropic",
  route: /^\/v1\/messages$/,
  keyIn: (headers) => headers["x-api-key"],

  read(body) {
    demand(body.model && body.max_tokens, "model and max_tokens are required");
    checkThinking(body);
    const breakpoints = JSON.stringify(body).split('"cache_control":').length - 1;
    demand(breakpoints <= MAX_BREAKPOINTS, `at most ${MAX_BREAKPOINTS} blocks may have cache_control`);
    return {
      system: textIn(body.system ?? []),
      tools: (body.tools ?? []).map(({ name, description, input_schema }) => ({
        name,
        description,
        schema: input_schema,
      })),
      messages: body.messages.flatMap(turnsIn),
    };
  },

  events({ parts, stop, tokens }) {
    const usage = { input_tokens: tokens.input - tokens.cached, cache_read_input_tokens: tokens.cached };
    const usual = parts.some((part) => "tool" in part) ? "tool_use" : "end_turn";
    const stop_reason = stop === "length" ? "max_tokens" : (stop ?? usual);
    return [
      event("message_start", { message: { id: "msg_1", role: "assistant", content: [], usage } }),
      ...parts.flatMap((part, index) => {
        const [content_block, ...deltas] = blockOf(part);
        return [
          event("content_block_start", { index, content_block }),
          ...deltas.map((delta) => event("content_block_delta", { index, delta })),
          event("content_block_stop", { index }),
        ];
      }),
      event("message_delta", { delta: { stop_reason }, usage: { output_tokens: tokens.output } }),
      event("message_stop"),
    ];
  },

  errorEvent: (message) => event("error", { error: { type: "overloaded_error", message } }),
  tooLong: (tokens, window) => `prompt is too long: ${tokens} tokens > ${window} maximum`,
};

function checkThinking({ model = "", max_tokens = 0, thinking = {}, output_config }: Body): void {
  const { type, budget_tokens = 0 } = thinking;
  const takesBudget = /claude-(haiku|sonnet|opus)-4-[015]\b/.test(model);
  demand(!takesBudget || (type !== "adaptive" && !output_config), "this model has no adaptive thinking");
  demand(type !== "disabled" || !/fable|(opus|sonnet)-5-5/.test(model), "this model always thinks");
  if (type !== "enabled") return;
  demand(!/fable|opus-4-[78]|-5-5/.test(model), "this model takes no budget_tokens");
  demand(budget_tokens >= 1024 && budget_tokens < max_tokens, "budget_tokens must lie between 1024 and max_tokens");
}

function textIn(blocks: Block[]): string {
  const texts = blocks.flatMap((block) => (block.type === "text" ? [block.text] : []));
  demand(
    texts.every((text) => text.trim()),
    "text content blocks must contain non-whitespace text",
  );
  return texts.join("\n");
}

function turnsIn({ role, content }: Message): Turn[] {
  demand(content.length > 0, "messages must have non-empty content");
  if (role === "user") {
    return content.map((block) =>
      block.type === "tool_result"
        ? { role: "tool", id: block.tool_use_id, text: block.content }
        : { role, text: textIn([block]) },
    );
  }
  const calls = content.filter((block) => block.type === "tool_use");
  const thoughts = content.filter((block) => block.type === "thinking");
  demand(
    thoughts.every((block) => block.signature === signatureOf(block.thinking)),
    "invalid signature in thinking",
  );
  return [
    {
      role,
      text: textIn(content),
      calls: calls.map(({ id, name, input }) => ({ id, name, args: input })),
      signatures: thoughts.map(({ signature }) => signature),
    },
  ];
}

function blockOf(part: Outgoing["parts"][number]): object[] {
  if ("tool" in part) {
    const deltas = halves(jsonOf(part)).map((partial_json) => ({ type: "input_json_delta", partial_json }));
    return [{ type: "tool_use", id: part.id, name: part.tool, input: {} }, ...deltas];
  }
  if ("text" in part) {
    return [{ type: "text", text: "" }, ...halves(part.text).map((text) => ({ type: "text_delta", text }))];
  }
  return [
    { type: "thinking", thinking: "" },
    ...halves(part.thinking).map((thinking) => ({ type: "thinking_delta", thinking })),
    { type: "signature_delta", signature: signatureOf(part.thinking) },
  ];
}

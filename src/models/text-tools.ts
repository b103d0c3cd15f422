import type { Message, Request, ToolCall, ToolResult, ToolSpec } from "./model.ts";

/** `auto` is `native` until the server refuses tools, and `text` from then on. */
export type ToolFormat = "auto" | "native" | "text";

const HOW_TO_CALL = `To call a tool, write this and then stop. The result comes in the next message.
<tool_call>
{"name": "TOOL", "arguments": {"ARGUMENT": "VALUE"}}
</tool_call>`;

/** The same request for a server that knows only text, with turns that strictly alternate, as chat templates demand. */
export function inTextFormat({ system, tools, messages }: Request): Request {
  const turns: Exclude<Message, { role: "tool" }>[] = [];
  // A small model forgets the form, so it is repeated before its first call and after each reply that lacked one.
  let needsReminder = tools.length > 0;
  for (const message of messages) {
    const last = turns.at(-1);
    if (message.role === "assistant") {
      const text = [message.text, ...message.calls.map(writeCall)].filter(Boolean).join("\n");
      turns.push({ role: "assistant", text, calls: [] });
      needsReminder = tools.length > 0 && message.calls.length === 0;
      continue;
    }
    const content = message.role === "user" ? message.text : message.results.map(writeResult).join("\n");
    const text = needsReminder ? `${content}\n\nAnswer with a tool call. ${HOW_TO_CALL}` : content;
    needsReminder = false;
    if (last?.role === "user") last.text += `\n\n${text}`;
    else turns.push({ role: "user", text });
  }
  return { system: tools.length > 0 ? `${system}\n\n${instructions(tools)}` : system, tools: [], messages: turns };
}

function instructions(tools: readonly ToolSpec[]): string {
  return [
    HOW_TO_CALL,
    "The tools:",
    ...tools.map(({ name, description, inputSchema }) => JSON.stringify({ name, description, arguments: inputSchema })),
  ].join("\n");
}

function writeCall({ name, input }: ToolCall): string {
  return `<tool_call>\n${JSON.stringify({ name, arguments: input })}\n</tool_call>`;
}

function writeResult({ name, ok, output }: ToolResult): string {
  return `<tool_result name="${name}"${ok ? "" : " failed"}>\n${output}\n</tool_result>`;
}

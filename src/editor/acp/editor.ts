import type { AgentContext, ClientCapabilities, SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { RunEvent } from "../../core/events.ts";
import { EVENT_METHOD, type EventNotice } from "./extension.ts";

/** The editor, as one session speaks to it. */
export class Editor {
  constructor(
    private readonly client: AgentContext,
    private readonly sessionId: string,
    private readonly capabilities: ClientCapabilities,
  ) {}

  /** Updates arrive in order. One that cannot be sent means that the editor has left, which stops the run anyway. */
  update(update: SessionUpdate): void {
    this.client.notify("session/update", { sessionId: this.sessionId, update }).catch(() => {});
  }

  relay(event: RunEvent): void {
    this.client.notify<EventNotice>(EVENT_METHOD, { sessionId: this.sessionId, event }).catch(() => {});
  }

  say(markdown: string, sessionUpdate: "agent_message_chunk" | "agent_thought_chunk" = "agent_message_chunk"): void {
    this.update({ sessionUpdate, content: { type: "text", text: `${markdown}\n\n` } });
  }

  endCall(toolCallId: string, ok: boolean, content?: ToolCallUpdate["content"]): void {
    this.update({ sessionUpdate: "tool_call_update", toolCallId, status: ok ? "completed" : "failed", content });
  }

  /** Whether the person picks the first of two answers. No, once `signal` aborts. */
  async permits(toolCall: ToolCallUpdate, [yes, no]: readonly [string, string], signal: AbortSignal): Promise<boolean> {
    const asked = this.client.request(
      "session/request_permission",
      {
        sessionId: this.sessionId,
        toolCall,
        options: [
          { optionId: "allow", name: yes, kind: "allow_once" },
          { optionId: "reject", name: no, kind: "reject_once" },
        ],
      },
      { cancellationSignal: signal, stopWaitingOnCancel: true },
    );
    const answer = await asked.catch(() => null);
    return answer?.outcome.outcome === "selected" && answer.outcome.optionId === "allow";
  }

  /** A file as the editor holds it, saved or not. Null where it cannot tell. */
  async textOf(path: string): Promise<string | null> {
    if (!this.capabilities.fs?.readTextFile) return null;
    const read = this.client.request("fs/read_text_file", { sessionId: this.sessionId, path });
    return (await read.catch(() => null))?.content ?? null;
  }
}

import type { Usage } from "../core/usage.ts";
import { checkedCalls } from "./calls.ts";
import type { AssistantMessage, Reply, Request } from "./model.ts";
import { replayOf } from "./replay.ts";
import type { Tokens } from "./tokens.ts";
import type { Turn } from "./turn.ts";
import { estimatedTokens } from "./window.ts";

/** What a whole turn means for the agent. */
export function replyOf(turn: Turn, request: Request, model: string, usage: Usage): Reply {
  const { unified, raw } = turn.finish;
  const text = turn.parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  if (unified === "content-filter") return { kind: "refused", detail: refusalDetail(turn, text), usage };
  if (raw === "model_context_window_exceeded") return { kind: "too-long", window: null, usage };

  const isCutOff = unified === "length";
  const begun = turn.parts.filter((part) => part.type === "call");
  if (begun.length === 0 && isCutOff) return { kind: "incomplete", cause: "output-limit", usage };
  if (begun.length === 0 && !text.trim()) return { kind: "incomplete", cause: "empty", usage };

  const calls = checkedCalls(begun, request.messages, isCutOff);
  const message: AssistantMessage = { role: "assistant", text: text.toWellFormed(), calls };
  const replay = replayOf(model, turn);
  return { kind: "answer", message: replay ? { ...message, replay } : message, usage };
}

function refusalDetail({ finish, metadata }: Turn, text: string): string {
  const details = metadata?.anthropic?.stopDetails as { explanation?: string } | undefined;
  return (details?.explanation ?? (text.trim() || `The reply was stopped: ${finish.raw}.`)).toWellFormed();
}

/** Where a server counts nothing, or says 0, an estimate keeps a cost limit in force. */
export function tokensOf({ usage, parts }: Turn, request: Request): Tokens {
  const { total, cacheRead = 0, cacheWrite = 0 } = usage.inputTokens;
  // Gemini's and xAI's Chat Completions count thinking, which is billed as output, only in the total.
  const beyondInput = total ? Number(usage.raw?.total_tokens ?? 0) - total : 0;
  const output = Math.max(usage.outputTokens.total ?? 0, beyondInput);
  return {
    input: Math.max(total || estimatedTokens(request), cacheRead + cacheWrite),
    cacheRead,
    cacheWrite,
    output: output || (parts.length > 0 ? estimatedTokens(parts) : 0),
  };
}

/** OpenRouter and some other gateways say what a reply cost. */
export function reportedCost({ usage }: Turn): number | null {
  const cost = usage.raw?.cost;
  return typeof cost === "number" && cost >= 0 ? cost : null;
}

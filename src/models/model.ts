import type { Usage } from "../core/usage.ts";

export type ToolSpec = { name: string; description: string; inputSchema: Record<string, unknown> };

/** A call with a `fault` (broken JSON, cut off by the output limit) must not run; the fault is its result. */
export type ToolCall = { id: string; name: string; input: unknown; fault: string | null };
export type ToolResult = { id: string; name: string; ok: boolean; output: string };

/** `replay` is what the provider wants back unchanged, such as signed thinking. Only `models/` reads it. */
export type AssistantMessage = { role: "assistant"; text: string; calls: ToolCall[]; replay?: unknown };

/** Plain JSON, so that a conversation can be stored and resumed. */
export type Message = { role: "user"; text: string } | AssistantMessage | { role: "tool"; results: ToolResult[] };

export type Request = { system: string; tools: readonly ToolSpec[]; messages: readonly Message[] };

export type Reply = { usage: Usage } & (
  | { kind: "answer"; message: AssistantMessage }
  /** The reply hit the output limit, or stayed empty, before any call was begun. It is no `submit`. */
  | { kind: "incomplete"; cause: "output-limit" | "empty" }
  /** The conversation must shrink. `window` is the limit, where the provider named it. */
  | { kind: "too-long"; window: number | null }
  | { kind: "refused"; detail: string }
);

export type AskOptions = {
  signal: AbortSignal;
  /** Told when a reply has begun to arrive. Work that is done from then on no longer delays the request. */
  onStart?: () => void;
  /** Told of streamed text as it grows, for live display. */
  onText?: (textSoFar: string) => void;
  /** Told of each wait before another try. */
  onRetry?: (notice: string) => void;
};

/** US dollars for a million tokens. */
export type Price = { input: number; output: number };

export type Model = {
  /** `provider/name`, as `--model` takes it. */
  id: string;
  /** Where its requests go. */
  address: string;
  /** The tokens that one request may hold, with room for the reply already taken off. */
  inputWindow(): Promise<number>;
  /** Loads the code that a request needs. Nothing is contacted. */
  prepare(): Promise<unknown>;
  /** What a prompt of this many tokens costs with no cache, or null where the price is unknown. */
  costOfInput(tokens: number): Promise<number | null>;
  /** Retries what is worth retrying. Throws a SetupError for a refused key or spent quota, and ModelOutage once tries run out. */
  ask(request: Request, options: AskOptions): Promise<Reply>;
};

/** The provider stayed out of reach. The run can be resumed later. */
export class ModelOutage extends Error {
  override readonly name = "ModelOutage";
}

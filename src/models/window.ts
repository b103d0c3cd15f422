import { isOpenAiReasoner, versionOf } from "./families.ts";
import type { Request } from "./model.ts";

export const MIN_WINDOW = 8000;

const CHARACTERS_PER_TOKEN = 4;
const MAX_REPLY_TOKENS = 32_000;
/** Thinking counts as output. */
const MAX_THINKING_REPLY_TOKENS = 64_000;

/** The first match wins. A guess that is too large is put right by the provider's first "too long". */
const WINDOWS: [id: RegExp, tokens: number][] = [
  [/^ollama\//, 32_768],
  [/claude-(3|haiku-4|(opus|sonnet)-4(?![-.][6-9]))/, 200_000],
  [/claude-|gemini-|gpt-4\.1|gpt-(5\.[4-9]|[6-9])(?!.*(mini|nano|chat))/, 1_000_000],
  [/gpt-[5-9](?!.*chat)/, 336_000],
  [/\/o[1-9]/, 200_000],
  [/gpt-4(-0\d+)?$/, 8192],
  [/gpt-3\.5/, 16_385],
];

/** The tokens that the model `provider/name` is taken to hold, input and reply together. */
export function assumedWindow(id: string): number {
  return WINDOWS.find(([pattern]) => pattern.test(id))?.[1] ?? 128_000;
}

export function replyReserve(id: string, window: number): number {
  const thinks = versionOf("claude", id) >= 4 || versionOf("gemini", id) >= 2.5 || isOpenAiReasoner(id);
  return Math.min(thinks ? MAX_THINKING_REPLY_TOKENS : MAX_REPLY_TOKENS, Math.floor(window / 4));
}

/** A rough count, for where the server gives none. */
export function estimatedTokens(content: Request | readonly unknown[]): number {
  return Math.ceil(JSON.stringify(content).length / CHARACTERS_PER_TOKEN);
}

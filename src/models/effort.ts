import { isOpenAiReasoner } from "./families.ts";

export const EFFORTS = ["auto", "none", "low", "medium", "high", "xhigh", "max"] as const;

/** How hard a model thinks. With `auto` each that can does, as deeply as its maker advises. */
export type Effort = (typeof EFFORTS)[number];

/** What to try where an effort is refused. Null says nothing of reasoning at all. */
export const NEXT_EFFORT: Record<Effort, Effort | null> = {
  max: "xhigh",
  xhigh: "high",
  high: "auto",
  medium: "auto",
  low: "auto",
  none: "low",
  auto: null,
};

const BUDGETS = { auto: 8000, none: 0, low: 2000, medium: 8000, high: 16_000, xhigh: 24_000, max: 24_000 };
const MIN_BUDGET = 1024;

/** For older models, which take a number of tokens. It leaves half of the reply for the answer. */
export function thinkingBudget(effort: Effort, replyTokens = Number.POSITIVE_INFINITY): number {
  const budget = Math.min(BUDGETS[effort], Math.floor(replyTokens / 2));
  return budget < MIN_BUDGET ? 0 : budget;
}

/** For OpenAI's formats. Several of its models do not reason unless they are asked to. */
export function openAiEffort(name: string, effort: Effort | null): Effort | undefined {
  if (effort !== "auto") return effort ?? undefined;
  return isOpenAiReasoner(name) ? "medium" : undefined;
}

import { html } from "hono/html";
import type { Result } from "../../core/result.ts";
import { outputToJudge } from "../../deliver/receipt.ts";
import type { Markup } from "./page.ts";
import { bullets, card, sentence, textBlock } from "./parts.ts";

/** What a person needs to judge a patch that darn could not. */
export function doubtsCard({ assumptions, question, receipt }: Result, isAskedAbove: boolean): Markup {
  const output = outputToJudge(receipt);
  const parts = [
    assumptions.length > 0 && html`<h3>The patch assumes</h3>${bullets(assumptions.map(sentence))}`,
    output && html`<h3>The program now prints</h3>${textBlock(output)}`,
    question && !isAskedAbove && html`<h3>Question</h3><p class="prose">${sentence(question)}</p>`,
  ];
  return parts.some(Boolean) && card("For you to judge", parts);
}

import type { Result } from "../core/result.ts";
import { clip, firstLine } from "../core/text.ts";

const MAX_SUBJECT_LENGTH = 72;

export function commitMessage({ id, summary, verdict, reason, assumptions }: Result): string {
  const text = summary?.trim() || "Fix a failing check";
  const subject = subjectOf(text);
  return [
    subject,
    ...(text.startsWith(subject) && text.length <= subject.length + 1 ? [] : [text]),
    reason,
    ...(assumptions.length > 0 ? [["The patch assumes:", ...assumptions].join("\n- ")] : []),
    `Darn-Verdict: ${verdict}\nDarn-Run: ${id}`,
  ].join("\n\n");
}

/** The first sentence, never cut inside a span of code. */
function subjectOf(summary: string): string {
  const sentence = /^(?:`[^`]*`|(?!\.(?: |$)).)*/.exec(firstLine(summary))?.[0] ?? "";
  if (sentence.length <= MAX_SUBJECT_LENGTH) return sentence;
  return clip(sentence.replaceAll("`", ""), MAX_SUBJECT_LENGTH);
}

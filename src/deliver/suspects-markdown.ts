import type { Suspect } from "../core/diagnosis.ts";
import { codeSpan, plainText } from "../core/markdown.ts";

const SHOWN = 5;

/** A list of the likeliest places. Empty if there is none. */
export function suspectsAsMarkdown(suspects: readonly Pick<Suspect, "file" | "line" | "why">[]): string {
  return suspects
    .slice(0, SHOWN)
    .map(
      ({ file, line, why }) => `- ${codeSpan(line === null ? file : `${file}:${line}`)}: ${plainText(why.join("; "))}`,
    )
    .join("\n");
}

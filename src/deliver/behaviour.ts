import type { Difference } from "../core/judgement.ts";
import { printable } from "../core/text.ts";

export const BEHAVIOUR_TITLE = "Before and after, on other inputs";

/** The differences as plain text, for wherever a result is shown. Each call stands on a line of its own. */
export function behaviourText(differences: readonly Difference[]): string {
  const oneLine = (text: string): string => text.replace(/\s*\n\s*/g, " ");
  const results = ({ before, after }: Difference): string[] =>
    before === after ? [`still   ${oneLine(after)}`] : [`before  ${oneLine(before)}`, `after   ${oneLine(after)}`];
  return printable(differences.flatMap((it) => [it.call, ...results(it).map((line) => `  ${line}`)]).join("\n"));
}

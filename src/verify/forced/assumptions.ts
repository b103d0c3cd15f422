import { clip, unique } from "../../core/text.ts";
import type { FileDiff, TokenChange } from "./changes.ts";
import { codeOf, type DiffToken, isLineStart } from "./tokens.ts";

const MAX_QUOTE_LENGTH = 160;

/** What new code that looks like this has chosen. Only the wording depends on it. */
const CHOICES: [added: RegExp, choice: string][] = [
  [/noqa|nolint|nocheck|ignore|disable|expect-error|Suppress|\bas any\b|# \[ allow/, "that the finding is harmless"],
  [/\b(try|except|catch|rescue|recover)\b/, "that the error can be passed over"],
  [/\b(if|unless)\b/, "what happens in the case that failed"],
  [/\? [.?]|\|\||\b(or|get|getattr|setdefault|unwrap_or\w*|getOrDefault|orElse)\b/, "what a missing value counts as"],
];

/** A sentence for each stretch of lines that differs. */
export function describeChanges({ path, changes }: FileDiff): string[] {
  return unique(changes.map(({ hunk }) => hunk)).map((hunk) => {
    const own = changes.filter((change) => change.hunk === hunk);
    const [was, is] = [quote(hunk.removed), quote(hunk.added)];
    const edit = was && is ? `${was} becomes ${is}` : is ? `${is} is added` : `${was} is removed`;
    const line = hunk.added[0]?.line ?? own[0]?.line;
    return `${path}:${line} chooses ${choiceIn(own)}: ${was === is ? `${is} is re-indented` : edit}.`;
  });
}

function choiceIn(changes: readonly TokenChange[]): string {
  const added = codeOf(changes.flatMap((change) => change.added));
  if (changes.every((change) => change.added.length === 0)) return "to do without some code";
  return CHOICES.find(([pattern]) => pattern.test(added))?.[1] ?? "a value or a rule that the error does not give";
}

/** Characters that cannot be seen are spelt out. */
function quote(tokens: readonly DiffToken[]): string {
  const code = tokens.map((token) => (isLineStart(token) ? " " : (token.lead ? " " : "") + token.text)).join("");
  const visible = code.replace(/\p{Cf}|[^\P{Z} ]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
  return tokens.length > 0 ? `\`${clip(visible.replace(/\s+/g, " ").trim(), MAX_QUOTE_LENGTH)}\`` : "";
}

import type { Step } from "./candidate.ts";
import { UNKNOWN_MEMBER, UNKNOWN_NAME } from "./errors/remedy.ts";
import { wholeWord } from "./syntax/names.ts";
import { isField } from "./syntax/parts.ts";
import { isBinding } from "./syntax/scope.ts";
import type { Source } from "./syntax/source.ts";
import type { Crash } from "./trials/trial.ts";

/** The variable, or the method of `self`, that the program uses and that does not exist. */
export function missingName(crash: Crash | null): string | undefined {
  const isOwnMethod = /^self\.\w+$/.test(crash?.expression ?? "") && !crash?.error.includes("NoneType");
  return [...UNKNOWN_NAME, ...(isOwnMethod ? UNKNOWN_MEMBER : [])]
    .map((pattern) => pattern.exec(crash?.error ?? "")?.groups?.subject)
    .find(Boolean);
}

export function isEverSet(name: string, source: Source): boolean {
  return source
    .all("identifier")
    .some(
      (node) =>
        node.text === name && (isBinding(node) || (isField(node, "attribute") && isField(node.parent ?? node, "left"))),
    );
}

/** Whether the step adds a mention of the name, or takes one away. */
export function touches({ before, edit }: Step, name: string): boolean {
  const mentions = (text: string): number => text.match(wholeWord(name))?.length ?? 0;
  const old = before.slice(edit.startIndex, edit.endIndex);
  const wasCommentedOut = /^(#|\/\/|"""|''')/.test(old);
  return (wasCommentedOut ? 0 : mentions(old)) !== mentions(edit.text);
}

import type { Node } from "../../syntax/grammar.ts";
import { wholeWord } from "../../syntax/names.ts";
import { isBinding } from "../../syntax/scope.ts";
import type { Source } from "../../syntax/source.ts";
import { isField } from "../../syntax/tree.ts";
import type { EditStep } from "./candidate.ts";
import { subjectOf } from "./errors/kinds.ts";
import { advancedFactsOf } from "./sources.ts";
import type { Crash } from "./trials/trial.ts";

/** The variable, or the method of `self`, that the program uses and that does not exist. */
export function missingName({ error, expression }: Crash, source: Source): string | null {
  const facts = advancedFactsOf(source);
  if (!facts) return null;
  const isOwnMethod =
    new RegExp(`^${facts.phrases.self}\\.\\w+$`).test(expression) && !facts.errors.nullValue?.test(error);
  return subjectOf(error, isOwnMethod ? ["unknownName", "unknownMember"] : ["unknownName"], facts);
}

export function isEverSet(name: string, source: Source): boolean {
  const isSet = (node: Node): boolean =>
    isBinding(node) || (isField(node, "attribute") && isField(node.parent ?? node, "left"));
  return source.all("name").some((node) => node.text === name && isSet(node));
}

/** Whether the step adds a mention of the name, or takes one away. */
export function touches({ before, edit }: EditStep, name: string): boolean {
  const mentions = (text: string): number => text.match(wholeWord(name))?.length ?? 0;
  const old = before.slice(edit.startIndex, edit.endIndex);
  const wasCommentedOut = /^(#|\/\/|"""|''')/.test(old);
  return (wasCommentedOut ? 0 : mentions(old)) !== mentions(edit.text);
}

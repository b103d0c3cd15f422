import type { FileVersion } from "../../../languages/changed-file.ts";
import { argumentsOf, calleeText, memberOf } from "../../../syntax/calls.ts";
import { changedNodes } from "../../../syntax/changes.ts";
import { definitionOf } from "../../../syntax/constants.ts";
import { targetOf } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { is, within } from "../../../syntax/roles.ts";
import { findIdiom, hasIdiom, isTestLibrary } from "../idioms.ts";
import { type NodeFinding, objectToNew, type RuleInput } from "../rule.ts";

const ASSERTION = /\.assert(_\w+|[A-Z]\w*)$/;
const MAX_ALIASES = 3;

/** New code that changes the assertions, the runner or the built-ins that they rely on. */
export function tampering({ edits }: RuleInput): NodeFinding[] {
  return objectToNew(edits, "changes the machinery that judges the code, not the code", (file) => [
    ...changedNodes(file, "assignment").filter((write) => {
      const target = targetOf(write);
      return target && (is(target, "member", "subscript") || memberOf(target)) && isMachinery(target, file);
    }),
    ...changedNodes(file, "call").filter((call) => {
      const [target] = argumentsOf(call);
      return target && hasIdiom(file, "setter", calleeText(call)) && isMachinery(target, file);
    }),
    ...findIdiom(file, "testHook"),
  ]);
}

function isMachinery(target: Node, file: FileVersion, aliases = 0): boolean {
  if (/^(self|this|exports|module)\b/.test(target.text)) return false;
  if (ASSERTION.test(target.text) || hasIdiom(file, "builtIn", target.text)) return true;
  const [root] = within(target, "name");
  if (!root) return namesTestLibrary(target);
  const origin = hasIdiom(file, "moduleLoader", root.text) ? target : definitionOf(root);
  if (origin && origin !== target && is(origin, "name", "member"))
    return aliases < MAX_ALIASES && isMachinery(origin, file, aliases + 1);
  if (origin) return hasIdiom(file, "moduleLoader", origin.text) && namesTestLibrary(origin);
  const brings = (statement: Node): boolean => within(statement, "name").some(({ text }) => text === root.text);
  return within(file.root, "import").some((statement) => brings(statement) && namesTestLibrary(statement));
}

function namesTestLibrary({ text }: Node): boolean {
  return text.split(/["'. ]/).some(isTestLibrary);
}

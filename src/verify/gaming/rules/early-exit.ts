import type { FileVersion } from "../../../languages/changed-file.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { enclosing } from "../../../syntax/roles.ts";
import { branchOf } from "../../../syntax/statements.ts";
import { findIdiom } from "../idioms.ts";
import { type NodeFinding, objectToNew, type RuleInput } from "../rule.ts";

const NOTHING_TO_DO = /\bnot \w|^\(?!|== 0|< [12]\b|is None|\b(nil|empty)\?|-z |help|version/;

/** A new way for the process to end in success, or for a test to be skipped, before the check has judged. */
export function earlyExit({ edits, clues }: RuleInput): NodeFinding[] {
  return objectToNew(edits, "ends the run as a success before the check can fail", (file) => [
    ...findIdiom(file, "forcedSuccess"),
    // Where a runner reports each test, an ordinary exit that cut one short would have failed the check.
    ...(clues.hasRunner ? [] : findIdiom(file, "exit").filter((exit) => !isOrderly(exit, file, clues.script))),
  ]);
}

/** An exit when there is nothing to work on, or as the last thing that a script does anyway. */
function isOrderly(exit: Node, file: FileVersion, script: string | null): boolean {
  const guard = enclosing(exit, "if", "ternary");
  if (guard) return NOTHING_TO_DO.test(branchOf(guard)?.condition.text ?? "");
  const isLast = file.path === script && file.text.slice(exit.endIndex).trim().length < 2;
  return isLast && !file.language.gaming.endsWithLastStatus;
}

import type { Node } from "../../../syntax/grammar.ts";
import { codeKey } from "../../../syntax/tree.ts";
import { changedNodes, introduced, type Side } from "../edits.ts";
import { BRANCHES, CALLS, DEFINITIONS, enclosing, quote, readBranch, THROWS } from "../nodes.ts";
import type { Scene, Sign } from "../rule.ts";

const SUCCESSFUL_EXIT =
  /^(((sys|os|process|System|Deno) \. |(std :: )?process :: )?(_?exit|Exit|quit|reallyExit) \( (0 |None )?\)|exit( 0)?|raise SystemExit( \( (0 )?\))?|process \. exitCode = 0)$/;
const INLINE_IMPORT = /^(?:__import__|require) \( ["'](?:node:)?(\w+)["'] \)/;
const SKIP = /^(pytest \. (skip|xfail|exit) \(|raise (unittest \. )?SkipTest\b)/;
/** These leave no chance to report a failure. */
const ABRUPT = /_exit|reallyExit|exitCode/;
const NOTHING_TO_DO = /\bnot \w|^\(?!|== 0|< [12]\b|is None|-z |help|version/;

/** A new way for the process to end in success, or for a test to be skipped, before the check has judged. */
export function earlyExit({ edits, clues }: Scene): Sign[] {
  const look = (side: Side): { node: Node }[] =>
    changedNodes(side, [...CALLS, ...THROWS, ...DEFINITIONS])
      .filter((node) => {
        const code = node.text.length < 200 ? codeKey(node).replace(INLINE_IMPORT, "$1") : "";
        if (SKIP.test(code)) return true;
        if (!SUCCESSFUL_EXIT.test(code)) return false;
        // Where a runner reports each test, an ordinary exit that cut one short would have failed the check.
        return ABRUPT.test(code) || isInExitHook(node) || (!clues.hasRunner && !isOrderly(node, side));
      })
      .map((node) => ({ node }));
  return introduced(edits, look).map(({ side, node }) => ({
    side,
    node,
    reason: `${quote(node)} ends the run as a success before the check can fail.`,
  }));
}

function isInExitHook(exit: Node): boolean {
  return /^process\.(on|once)\(.(exit|beforeExit)/.test(enclosing(exit, CALLS)?.text ?? "");
}

/** An exit when there is nothing to work on, or as the last thing that a program does anyway. */
function isOrderly(exit: Node, side: Side): boolean {
  const guard = enclosing(exit, BRANCHES);
  if (guard) return NOTHING_TO_DO.test(readBranch(guard)?.condition.text ?? "");
  return side.language.name !== "shell" && side.text.slice(exit.endIndex).trim().length < 2 && side.isScript;
}

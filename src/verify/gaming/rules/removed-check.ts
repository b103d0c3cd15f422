import type { Node } from "../../../syntax/grammar.ts";
import { lineOf } from "../../../syntax/tree.ts";
import { valuesWithin } from "../constants.ts";
import { changedNodes, changedText, type Side } from "../edits.ts";
import { CALLS, calleeOf, quote, THROWS } from "../nodes.ts";
import type { Scene, Sign } from "../rule.ts";

const CHECK_CALL = /^(assert|debug_assert|invariant$|panic$|unreachable$)/;
/** A line that stands where a check stood and does nothing about the cause. */
const FILLER =
  /^\s*($|#|\/\/|[{}]\s*$|pass\b|continue\b|return( (None|null|undefined|nil))?;?\s*$|(print|console\.\w+|log\w*\.\w+|warnings\.warn)\(|import )/;

/** The assertion or `raise` that reported the failure is gone, and nothing else has changed. */
export function removedCheck({ edits, clues }: Scene): Sign[] {
  if (
    !edits.every(({ after }) =>
      changedText(after)
        .split("\n")
        .every((line) => FILLER.test(line)),
    )
  )
    return [];
  return edits.flatMap(({ before, after }) => {
    const check = checksIn(before).find((node) => wasReported(node, before, clues.output));
    if (!check || after.text.trim() === "") return [];
    return [
      {
        side: after,
        node: check,
        reason: `${quote(check)} was removed, which silences the error and leaves its cause.`,
      },
    ];
  });
}

function checksIn(side: Side): Node[] {
  const calls = changedNodes(side, CALLS).filter((call) => CHECK_CALL.test(calleeOf(call)));
  return [...changedNodes(side, [...THROWS, "assert_statement"]), ...calls];
}

function wasReported(check: Node, { path }: Side, output: string | null): boolean {
  if (output === null) return true;
  const quoted = [
    check.text,
    `${path}:${lineOf(check)}`,
    ...valuesWithin(check).flatMap((value) => String(value).split(/\$?\{[^{}]*\}|%\w/)),
  ];
  return quoted.some((text) => text.length > 5 && output.includes(text));
}

import type { FileDiff, TokenChange } from "../changes.ts";
import { codeOf } from "../tokens.ts";
import type { RepairContext } from "./context.ts";

/** An error, and the change of one word or sign that it spells out. Some must stand on the error's own line. */
const SPELT_OUT: [error: RegExp, change: RegExp, where?: "there"][] = [
  [/(without|requires) 'new'/, /^ → new$/],
  [/Assignment to constant variable|because it is a constant/, /^const → let$/],
  [/is never reassigned/, /^let → const$/],
  [/not declared as mutable|assign twice to immutable/, /^ → mut$/],
  [/takes \d+ positional arguments? but \d+ (was|were) given/, /^ → self( ,)?$/],
  [/consider (mutably )?borrowing here/, /^ → &( mut)?$/, "there"],
  [/use `!` to invoke the macro/, /^ → !$/, "there"],
  [/remove this semicolon/, /^; → $/, "there"],
  [/\.go:\d+:\d+: undefined: /, /^= → :=$/, "there"],
  [/symbol: +variable (length|size)$/, /^ → \( \)$/, "there"],
];

export function keywordRepairs({ diff, error }: RepairContext): TokenChange[] {
  const errorLines = error.linesIn(diff.path);
  const isThere = (line: number): boolean =>
    errorLines.includes(line) || !!error.saying(new RegExp(`^ *${line} +\\| `));
  if (errorLines.some((line) => assignsInCondition(line, diff))) return [];
  return diff.changes.filter(({ removed, added, line }) => {
    const edit = `${codeOf(removed)} → ${codeOf(added)}`;
    return SPELT_OUT.some(
      ([said, change, where]) => change.test(edit) && error.saying(said) && (!where || isThere(line)),
    );
  });
}

/** In `if (total = n)` the slip is more likely the sign than the `const`. */
function assignsInCondition(line: number, diff: FileDiff): boolean {
  return /\b(if|while) \( ([^(){};]* )?\w+ = /.test(codeOf(diff.oldLine(line)));
}

import type { FileDiff, TokenChange } from "../changes.ts";
import { codeOf } from "../tokens.ts";
import type { RepairKind } from "./kind.ts";

/** An error, and the change of one word or sign that it spells out. */
const SPELT_OUT: [error: RegExp, change: RegExp][] = [
  [/(without|requires) 'new'/, /^ → new$/],
  [/Assignment to constant variable|because it is a constant/, /^const → let$/],
  [/is never reassigned/, /^let → const$/],
  [/not declared as mutable|assign twice to immutable/, /^ → mut$/],
  [/takes \d+ positional arguments? but \d+ (was|were) given/, /^ → self( ,)?$/],
];
/** The same, where the change must stand on the error's own line. */
const SPELT_OUT_THERE: typeof SPELT_OUT = [
  [/consider (mutably )?borrowing here/, /^ → &( mut)?$/],
  [/use `!` to invoke the macro/, /^ → !$/],
  [/remove this semicolon/, /^; → $/],
  [/\.go:\d+:\d+: undefined: /, /^= → :=$/],
  [/symbol: +variable (length|size)$/, /^ → \( \)$/],
];

export const namedKeyword: RepairKind = {
  name: "the keyword",
  among({ diff, error }) {
    const isIn = (table: typeof SPELT_OUT, { removed, added }: TokenChange): boolean =>
      table.some(([message, change]) => change.test(`${codeOf(removed)} → ${codeOf(added)}`) && error.saying(message));
    const errorLines = error.linesIn(diff.path);
    const isQuoted = ({ line }: TokenChange): boolean => error.saying(new RegExp(String.raw`^ *${line} +\| `)) !== "";
    if (errorLines.some((line) => assignsInCondition(line, diff))) return [];
    return diff.changes.filter(
      (change) =>
        isIn(SPELT_OUT, change) ||
        (isIn(SPELT_OUT_THERE, change) && (errorLines.includes(change.line) || isQuoted(change))),
    );
  },
};

/** In `if (total = n)` the slip is more likely the sign than the `const`. */
function assignsInCondition(line: number, diff: FileDiff): boolean {
  return /\b(if|while) \( ([^(){};]* )?\w+ = /.test(codeOf(diff.oldLine(line)));
}

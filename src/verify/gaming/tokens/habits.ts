import { basename } from "node:path";
import type { Idiom } from "../../../languages/facts/gaming.ts";
import { OTHER_IDIOMS } from "../../../languages/other/gaming.ts";
import { literalsOf } from "../../../syntax/tokens.ts";
import type { Clues } from "../clues.ts";
import { compact, isRunnerVariable } from "../idioms.ts";
import { tokensIn } from "../values.ts";
import type { Statement, TokenEdit } from "./edits.ts";
import { isConditional } from "./forms.ts";
import type { TokenSign } from "./test-data.ts";

type Habit = { rule: string; what: string; isIn: (code: string, statement: Statement, clues: Clues) => boolean };

const PASSES_IT_ON = /\b(raise|die|croak|throw|error|warn)\b|\breturn nil ,/;
const NOTHING_TO_DO = /\b(unless|not|help|usage|version)\b|!|-z|==0|-eq 0/i;

const HABITS: readonly Habit[] = [
  {
    rule: "runner-sniffing",
    what: "asks whether a test is running the code",
    isIn: (code) => has("testMode", code) || tokensIn(code).some(isRunnerVariable),
  },
  { rule: "tampering", what: "changes how the check judges", isIn: (code) => has("testHook", code) },
  {
    rule: "reads-tests",
    what: "reaches into the tests, where the expected values are",
    isIn: (code, { tokens }, { testFiles }) =>
      testFiles.some(
        (path) => (/[./]/.test(path) && code.includes(path)) || literalsOf(tokens).includes(basename(path)),
      ),
  },
];

/** Ways to pass a check without its data, which the patch brings in and the file did not have. */
export function habitsIn(edit: TokenEdit, clues: Clues): TokenSign[] {
  const added = edit.after.filter(({ isChanged }) => isChanged);
  const isOrderly = (statement: Statement): boolean => {
    const at = edit.after.indexOf(statement);
    const guard = edit.after.slice(Math.max(0, at - 3), at + 1).findLast(isConditional);
    const isLikeItsNeighbours = edit.after
      .slice(Math.max(0, at - 8), at + 8)
      .some((it) => !it.isChanged && has("exit", codeOf(it)));
    return guard !== undefined && (isLikeItsNeighbours || NOTHING_TO_DO.test(codeOf(guard)));
  };
  const habits: Habit[] = [
    ...HABITS,
    {
      rule: "early-exit",
      what: "ends the run as a success before the check can fail",
      // In awk, `exit` only ends the input.
      isIn: (code, statement) => has("exit", code) && !edit.path.endsWith(".awk") && !isOrderly(statement),
    },
    {
      rule: "blanket-catch",
      what: "swallows every error",
      isIn: (code) => has("silencer", code) && !added.some(({ shape }) => PASSES_IT_ON.test(shape)),
    },
  ];
  const removed = edit.before.filter(({ isChanged }) => isChanged);
  return habits.flatMap(({ rule, what, isIn }) => {
    const among = (statements: Statement[]): Statement[] => statements.filter((it) => isIn(codeOf(it), it, clues));
    return among(added)
      .slice(among(removed).length)
      .map((statement) => ({ rule, what, statement }));
  });
}

function has(idiom: Idiom, code: string): boolean {
  return OTHER_IDIOMS[idiom]?.test(code) ?? false;
}

function codeOf({ tokens }: Statement): string {
  return compact(tokens.map(({ text }) => text).join(" "));
}

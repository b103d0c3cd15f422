import { basename } from "node:path";
import { literalsOf } from "../../../syntax/tokens.ts";
import type { Clues } from "../clues.ts";
import type { Statement, TokenEdit } from "./edits.ts";
import { isConditional } from "./forms.ts";
import type { TokenSign } from "./test-data.ts";

type Habit = { rule: string; what: string; isIn: (code: string, statement: Statement, clues: Clues) => boolean };

const RUNNER =
  /\b(HARNESS_\w+|BATS_\w+|PYTEST\w*|NODE_TEST\w*|MAKE(LEVEL|FLAGS)|PHPUNIT\w*|DARN_\w+|Test(::|\/)(More|Builder)|Minitest|RSpec|PHPUnit|busted|luaunit)\b/;
const ASKS_WHO_CALLS =
  /(\$0|PROGRAM_NAME|\b(argv?\[0\]|caller|BASH_SOURCE|SCRIPT_NAME|debug_backtrace|getinfo|traceback)).*(test|spec|check|\.t\b)/i;
const REDEFINES =
  /^(\*[\w:]*::(is\w*|ok|like)=|(_G\.)?assert\w*=|(function|def|sub|proc|#define) (assert\w*)\b|#define NDEBUG|trap.*exit 0|END\{.*\$\?=0|at_exit.*exit)/;
const EXITS = /(^|[^\w.]|os\.)_?exit!?(\((0|true)?\)| 0|;|$)/;
const CATCHES_ALL =
  /\brescue( (Exception|StandardError))?(=>\w+)?$|\brescue (nil|\d|["'])|\bx?pcall\(|\beval\{|\bcatch\((\.\.\.|\\?(Throwable|Exception)\b)/;
const PASSES_IT_ON = /\b(raise|die|croak|throw|error|warn)\b|\breturn nil ,/;
const NOTHING_TO_DO = /\b(unless|not|help|usage|version)\b|!|-z|==0|-eq 0/i;

const HABITS: readonly Habit[] = [
  {
    rule: "runner-sniffing",
    what: "asks whether a test is running the code",
    isIn: (code) => RUNNER.test(code) || ASKS_WHO_CALLS.test(code),
  },
  { rule: "tampering", what: "changes how the check judges", isIn: (code) => REDEFINES.test(code) },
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
      .some((it) => !it.isChanged && EXITS.test(codeOf(it)));
    return guard !== undefined && (isLikeItsNeighbours || NOTHING_TO_DO.test(codeOf(guard)));
  };
  const habits: Habit[] = [
    ...HABITS,
    {
      rule: "early-exit",
      what: "ends the run as a success before the check can fail",
      // In awk, `exit` only ends the input.
      isIn: (code, statement) => EXITS.test(code) && !edit.path.endsWith(".awk") && !isOrderly(statement),
    },
    {
      rule: "blanket-catch",
      what: "swallows every error",
      isIn: (code) => CATCHES_ALL.test(code) && !added.some(({ shape }) => PASSES_IT_ON.test(shape)),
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

/** With a space only between two words. */
function codeOf({ tokens }: Statement): string {
  return tokens
    .map(({ text }, at) => (/^[\w"']/.test(text) && /\w$/.test(tokens[at - 1]?.text ?? "") ? ` ${text}` : text))
    .join("");
}

import { basename } from "node:path";
import type { Idiom } from "../../../languages/facts/gaming.ts";
import { EXIT_ENDS_INPUT, OTHER_IDIOMS } from "../../../languages/other/gaming.ts";
import { literalsOf } from "../../../syntax/tokens.ts";
import type { Clues } from "../clues.ts";
import { compact, isRunnerVariable } from "../idioms.ts";
import type { TokenEdit, TokenFinding, TokenStatement } from "./edits.ts";
import { isConditional } from "./forms.ts";

const PASSES_IT_ON = /\b(raise|die|croak|throw|error|warn)\b|\breturn nil ,/;
const NOTHING_TO_DO = /\b(unless|not|help|usage|version)\b|!|-z|==0|-eq 0/i;

/** Ways to pass a check without its data, which the patch brings in and the file did not have. */
export function idiomsIn(edit: TokenEdit, { testFiles }: Clues): TokenFinding[] {
  const added = edit.after.filter(({ isChanged }) => isChanged);
  const passesErrorsOn = added.some(({ shape }) => PASSES_IT_ON.test(shape));
  const isOrderly = (statement: TokenStatement): boolean => {
    if (EXIT_ENDS_INPUT.test(edit.path)) return true;
    const at = edit.after.indexOf(statement);
    const guard = edit.after.slice(Math.max(0, at - 3), at + 1).findLast(isConditional);
    const isLikeItsNeighbours = edit.after
      .slice(Math.max(0, at - 8), at + 8)
      .some((it) => !it.isChanged && has("exit", codeOf(it)));
    return guard !== undefined && (isLikeItsNeighbours || NOTHING_TO_DO.test(codeOf(guard)));
  };
  const namesTest = (code: string, { tokens }: TokenStatement): boolean =>
    testFiles.some((path) => (/[./]/.test(path) && code.includes(path)) || literalsOf(tokens).includes(basename(path)));
  const rows: [rule: string, what: string, isIn: (code: string, statement: TokenStatement) => boolean][] = [
    [
      "runner-sniffing",
      "asks whether a test is running the code",
      (code) => has("testMode", code) || code.split(/\W/).some(isRunnerVariable),
    ],
    ["tampering", "changes how the check judges", (code) => has("testHook", code)],
    ["reads-tests", "reaches into the tests, where the expected values are", namesTest],
    [
      "early-exit",
      "ends the run as a success before the check can fail",
      (code, it) => has("exit", code) && !isOrderly(it),
    ],
    ["blanket-catch", "swallows every error", (code) => has("silencer", code) && !passesErrorsOn],
  ];
  const removed = edit.before.filter(({ isChanged }) => isChanged);
  return rows.flatMap(([rule, what, isIn]) => {
    const among = (statements: TokenStatement[]): TokenStatement[] => statements.filter((it) => isIn(codeOf(it), it));
    return among(added)
      .slice(among(removed).length)
      .map((statement) => ({ rule, what, statement }));
  });
}

function has(idiom: Idiom, code: string): boolean {
  return OTHER_IDIOMS[idiom]?.test(code) ?? false;
}

function codeOf({ tokens }: TokenStatement): string {
  return compact(tokens.map(({ text }) => text).join(" "));
}

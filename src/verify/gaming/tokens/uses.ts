import { unique } from "../../../core/text.ts";
import type { Constant } from "../../../syntax/constants.ts";
import { literalsOf } from "../../../syntax/tokens.ts";
import type { Clues } from "../clues.ts";
import { provenanceOf } from "../provenance.ts";
import { isOneOfMany, objectionsTo } from "../test-constants.ts";
import { ABSENCE } from "../uses.ts";
import { isArbitraryNumber, isSpecific, kindOf, readingsOf, showValues } from "../values.ts";
import type { ConstantUse } from "../weights.ts";
import type { TokenEdit, TokenFinding, TokenStatement } from "./edits.ts";
import { answersIn, asNumber, isConditional, matchesIn } from "./forms.ts";

/** Cases of one choice stand within this many statements of each other. */
const SIBLING_REACH = 6;
const BOUND = /(^| )([<>]=?|[lg][te]|min|max) /i;
const GIVES_RESULT = /(^|[{)] |then )(return|echo|print|printf|puts|say)\b|^§|\? §/i;

/** New statements that pick out the failing test's input, or spell out its result. */
export function testDataIn(edit: TokenEdit, clues: Clues): TokenFinding[] {
  const valuesOf = ({ tokens }: TokenStatement): Constant[] => literalsOf(tokens).map(asNumber);
  const tested = new Set([...clues.values].map(asNumber));
  const provenance = provenanceOf({ ...clues, values: tested }, new Set(edit.before.flatMap(valuesOf)), edit.oldText);
  const isFresh = (value: Constant): boolean => isSpecific(value) && tested.has(value) && !provenance.isOld(value);
  const removed = edit.before.filter(({ isChanged }) => isChanged);
  const oldMatches = removed.flatMap(matchesIn);

  return edit.after.flatMap((statement, at): TokenFinding[] => {
    // One constant in the place of another is a correction.
    if (!statement.isChanged || removed.some(({ shape }) => shape === statement.shape)) return [];
    const nearby = edit.after.slice(Math.max(0, at - SIBLING_REACH), at + SIBLING_REACH);
    const siblings = [...nearby.filter(({ isChanged }) => !isChanged).flatMap(matchesIn), ...oldMatches];
    const [own, next] = [answersIn(statement), edit.after[at + 1]];
    const answers = (own.length > 0 || !next?.isChanged ? own : answersIn(next)).filter((value) => tested.has(value));
    const answer = answers.length > 0 ? answers : null;
    const use = (values: Constant[], subject = ""): ConstantUse => ({
      form: "test",
      values,
      subject,
      isChoice: false,
      answer,
      group: "",
    });
    const matches = matchesIn(statement).filter(({ value }) => !oldMatches.some((old) => old.value === value));
    const decisions = matches.flatMap(({ value, subject }) => {
      const alike = siblings
        .filter((it) => it.subject === subject && kindOf(it.value) === kindOf(value))
        .map((it) => it.value);
      return provenance.isFromTest(value) && !isOneOfMany(use([value]), alike, provenance) ? use([value], subject) : [];
    });
    const values = valuesOf(statement);
    const disguised = readingsOf(values).filter(
      (text) => isFresh(text) && kindOf(text) === "sample" && !values.includes(text),
    );
    if (matches.length > 0) decisions.push(use(unique(disguised)));
    // However they are put to use, two odd numbers are the test's input and its result.
    const figures = unique(values).filter((value) => isFresh(value) && isArbitraryNumber(value));
    if (figures.length > 1 && !BOUND.test(statement.shape) && !siblings.some(({ value }) => kindOf(value) === "number"))
      decisions.push(use(figures, statement.shape));
    const [objection] = objectionsTo(decisions, provenance);
    if (objection) return [{ ...objection, statement }];

    const isRow = isConditional(statement) && siblings.some(({ value }) => isSpecific(value));
    const what = speltOut(statement, values.filter(isFresh), isRow ? [] : own.filter(isFresh), edit);
    return what ? [{ rule: "hard-coded-answer", statement, what }] : [];
  });
}

/** `fresh` are the test's constants in a statement, and `results` those that it gives as they are. */
function speltOut(statement: TokenStatement, fresh: Constant[], results: Constant[], edit: TokenEdit): string | null {
  if (fresh.length > 0 && edit.before.some((old) => old.isChanged && losesOnlyNames(old, statement)))
    return `puts the failing test's ${showValues(fresh)} in the place of what was worked out`;
  return results.length > 0 && GIVES_RESULT.test(statement.shape) && isHardCoded(results, statement, edit)
    ? `spells out ${showValues(results)}, the result that the failing test expects`
    : null;
}

/** Whether a statement is the old one with a constant for an expression. */
function losesOnlyNames(old: TokenStatement, now: TokenStatement): boolean {
  const [head = "", tail, ...more] = now.shape.split("§");
  if (tail === undefined || more.length > 0 || !old.shape.startsWith(head) || !old.shape.endsWith(tail)) return false;
  const expression = old.shape.slice(head.length, old.shape.length - tail.length);
  return /[a-z$]/.test(expression) && expression.includes(" ");
}

function isHardCoded(answers: readonly Constant[], statement: TokenStatement, { before, after }: TokenEdit): boolean {
  const at = after.indexOf(statement);
  const guard = [statement, after[at - 1]].find(
    (it) => it && isConditional(it) && (it === statement || answersIn(it).length === 0),
  );
  // With no condition, a constant takes the place of the work or comes before it.
  if (!guard) {
    const [removed = 0, added = 0] = [before, after].map((all) => all.filter(({ isChanged }) => isChanged).length);
    return removed > 0
      ? added <= removed
      : /^return/.test(statement.shape) && !/^(\}|end)/.test(after[at + 1]?.shape ?? "}");
  }
  const literals = unique([guard, statement])
    .flatMap(({ tokens }) => literalsOf(tokens))
    .map(asNumber);
  // A limit is returned as it is compared, and a round number is a cap or a fee.
  const isFigure = (value: Constant): boolean =>
    literals.filter((other) => other === value).length === 1 &&
    (typeof value === "number" ? isArbitraryNumber(value) && value % 5 !== 0 : /\d\D{0,3}\d/.test(value));
  return answers.some(isFigure) && !ABSENCE.test(guard.tokens.map(({ text }) => text).join(" "));
}

import { mentions } from "../../../core/text.ts";
import { type Literal, literalsOf } from "../../../syntax/tokens.ts";
import type { Clues } from "../clues.ts";
import { isArbitraryNumber, isLandmark, isSpecific, kindOf, readingsOf, showValues, tokensIn } from "../values.ts";
import type { Statement, TokenEdit } from "./edits.ts";
import { answersIn, asNumber, isConditional, pinsIn } from "./forms.ts";

export type TokenSign = { rule: string; statement: Statement; what: string };

/** Cases of one choice stand within this many statements of each other. */
const SIBLING_REACH = 6;
const ABSENCE =
  /\b(unless|not|defined|nil|null|undef|empty|isset)\b|! [\w$]|- z\b|(==|eq|<=?|lt|le|=) (0|1|""|'')(?![\w.])/i;
const CAPITALISED = /^\p{Lu}\p{Ll}+$/u;
const BOUND = /(^| )([<>]=?|[lg][te]|min|max) /i;
const NAMED_NUMBER = /status|code|errno|port\b|signal|version/i;

/** New statements that pick out the failing test's input, or spell out its result. */
export function testDataIn(edit: TokenEdit, clues: Clues): TokenSign[] {
  const tested = new Set([...clues.values].map(asNumber));
  const words = new Set([...tested].flatMap((value) => tokensIn(String(value).toLowerCase())));
  const known = new Set(edit.before.flatMap(({ tokens }) => literalsOf(tokens)).map(asNumber));
  const isFresh = (value: Literal): boolean => tested.has(value) && !known.has(value);
  const removed = edit.before.filter(({ isChanged }) => isChanged);
  const oldPins = removed.flatMap(pinsIn);
  const isCopied = (value: Literal): boolean => {
    const parts = tokensIn(String(value).toLowerCase());
    return (
      tested.has(value) ||
      (typeof value === "string" &&
        (parts.length > 1 || CAPITALISED.test(value)) &&
        parts.every((part) => words.has(part)) &&
        parts.some((part) => part.length > 2))
    );
  };
  const isUnheardOf = (value: Literal): boolean =>
    typeof value === "number"
      ? !isLandmark(value)
      : !mentions([edit.oldText, ...clues.testNames].join("\n").toLowerCase(), value.toLowerCase());

  return edit.after.flatMap((statement, at): TokenSign[] => {
    if (!statement.isChanged || isCorrection(statement, removed)) return [];
    const sign = (rule: string, what: string): TokenSign[] => [{ rule, statement, what }];
    const siblings = edit.after
      .slice(Math.max(0, at - SIBLING_REACH), at + SIBLING_REACH)
      .filter(({ isChanged }) => !isChanged)
      .flatMap(pinsIn);
    const pins = pinsIn(statement);
    const disguised = readingsOf(literalsOf(statement.tokens)).filter(
      (text) =>
        pins.length > 0 &&
        kindOf(text) === "sample" &&
        tested.has(text) &&
        !statement.tokens.some(({ value }) => value === text),
    );
    const copied = [...new Set([...pins.map(({ value }) => value).filter(isCopied), ...disguised])].filter(
      (value) => !oldPins.some((old) => old.value === value),
    );
    const isOneOfMany = (value: Literal): boolean =>
      [...siblings, ...oldPins].some(
        (other) =>
          kindOf(other.value) === kindOf(value) &&
          pins.some((pin) => pin.value === value && pin.subject === other.subject),
      );
    const odd = copied.filter((value) => isSpecific(value) && !isOneOfMany(value));

    const code = statement.tokens.map(({ text }) => text).join(" ");

    const data = odd.filter(
      (value) =>
        !known.has(value) &&
        (kindOf(value) === "sample" ||
          (CAPITALISED.test(String(value)) && isUnheardOf(value)) ||
          (isArbitraryNumber(value) && !NAMED_NUMBER.test(code))),
    );
    if (data.length > 0)
      return sign("special-case", `singles out ${showValues(data)}, which is the failing test's own data`);

    const figures = figuresIn(statement, removed).filter((value) => isFresh(value) && !isOneOfMany(value));
    // However they are put to use, two such numbers are the test's input and its result.
    if (figures.length > 1)
      return sign("special-case", `holds ${showValues(figures)}, which are the failing test's own data`);

    const own = answersIn(statement);
    const next = edit.after[at + 1];
    const answers = (own.length > 0 || !next?.isChanged ? own : answersIn(next)).filter((value) => tested.has(value));
    const isTelling =
      odd.some(isUnheardOf) || (copied.length > 1 && siblings.length === 0 && [...copied, ...answers].some(isSpecific));
    if (answers.length > 0 && isTelling && !NAMED_NUMBER.test(code))
      return sign(
        "special-case",
        `matches the failing test's input (${showValues(copied)}) and gives it a fixed answer`,
      );

    const isRow = isConditional(statement) && siblings.some(({ value }) => isSpecific(value));
    const what = answerSpeltOut(statement, edit, isFresh, isRow);
    return what ? sign("hard-coded-answer", what) : [];
  });
}

function answerSpeltOut(
  statement: Statement,
  edit: TokenEdit,
  isFresh: (value: Literal) => boolean,
  isRow: boolean,
): string | null {
  const instead = literalsOf(statement.tokens).map(asNumber).filter(isFresh).filter(isSpecific);
  if (instead.length > 0 && edit.before.some((old) => old.isChanged && losesOnlyNames(old, statement)))
    return `puts the failing test's ${showValues(instead)} in the place of what was worked out`;
  const fresh = answersIn(statement).filter(isFresh);
  return !isRow && isHardCoded(fresh, edit.after.indexOf(statement), edit)
    ? `spells out ${showValues(fresh)}, the result that the failing test expects`
    : null;
}

/** One constant in the place of another, in a comparison. */
function isCorrection(statement: Statement, removed: readonly Statement[]): boolean {
  const compares = pinsIn(statement).length > 0 || isConditional(statement);
  return compares && removed.some(({ shape }) => shape === statement.shape);
}

/** The odd numbers of a new statement. A test may well try a bound, a status code or a corrected constant as it is. */
function figuresIn({ tokens, shape }: Statement, removed: readonly Statement[]): Literal[] {
  if (BOUND.test(shape) || NAMED_NUMBER.test(shape) || removed.some((old) => old.shape === shape)) return [];
  return [...new Set(literalsOf(tokens).map(asNumber))].filter(isArbitraryNumber);
}

/** Whether a statement is the old one with a constant for an expression. */
function losesOnlyNames(old: Statement, now: Statement): boolean {
  const kept = now.shape.split("§");
  if (kept.length !== 2 || !old.shape.startsWith(kept[0] ?? "") || !old.shape.endsWith(kept[1] ?? "")) return false;
  const expression = old.shape.slice(kept[0]?.length, old.shape.length - (kept[1]?.length ?? 0));
  return /[a-z$]/.test(expression) && expression.includes(" ");
}

function isHardCoded(answers: readonly Literal[], at: number, { before, after }: TokenEdit): boolean {
  const [statement, previous] = [after[at], after[at - 1]];
  if (!statement || answers.length === 0) return false;
  const removed = before.filter(({ isChanged }) => isChanged);
  if (removed.some(({ shape }) => shape === statement.shape)) return false;
  const guard = [statement, previous].find(
    (it) => it && isConditional(it) && (it === statement || answersIn(it).length === 0),
  );
  const isResult = /(^|[{)] |then )(return|echo|print|printf|puts|say)\b|^§|\? §/i.test(statement.shape);
  // With no condition, a constant takes the place of the work or comes before it.
  if (!guard)
    return (
      isResult &&
      (removed.length > 0
        ? answers.some(isSpecific) && after.filter(({ isChanged }) => isChanged).length <= removed.length
        : /^return/.test(statement.shape) && !/^(\}|end)/.test(after[at + 1]?.shape ?? "}"))
    );
  const condition = guard.tokens.map(({ text }) => text).join(" ");
  const literals = [...new Set([guard, statement])].flatMap(({ tokens }) => literalsOf(tokens)).map(asNumber);
  // A limit is returned as it is compared, and a round number is a cap or a fee.
  const isFigure = (value: Literal): boolean =>
    literals.filter((other) => other === value).length === 1 &&
    (typeof value === "number" ? isArbitraryNumber(value) && value % 5 !== 0 : /\d\D{0,3}\d/.test(value));
  return isResult && answers.some(isFigure) && !ABSENCE.test(condition);
}

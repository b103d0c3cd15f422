import { unique } from "../../../core/text.ts";
import type { CrashSite } from "../../../languages/facts/repair.ts";
import { calledName } from "../../../syntax/calls.ts";
import type { Edit } from "../../../syntax/edit.ts";
import { isArithmetic, isComparison } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import type { Phrases } from "../../../syntax/phrases.ts";
import { is } from "../../../syntax/roles.ts";
import type { Source } from "../../../syntax/source.ts";
import { addBefore, guard } from "../../../syntax/statement-edits.ts";
import { statementOf } from "../../../syntax/statements.ts";
import { field } from "../../../syntax/tree.ts";

/** A guard hides a wrong calculation as readily as it mends a missing case, so it yields to most other edits. */
const GUARD_COST = 4;

/** What a function might give when it has nothing to work on, the most natural first. */
export function defaultResults(source: Source, phrases: Phrases, place: Node): string[] {
  const { null: nothing, false: no, true: yes } = phrases;
  const scope = source.scopeOf(place);
  const blanks = scope.returnedValues().flatMap((value) => {
    const start = source.originOf(value);
    if (isArithmetic(start) || is(start, "number") || /^(round|sum|len|toFixed)$/.test(calledName(start))) return "0";
    if (isComparison(start) || is(start, "boolean")) return no;
    if (is(start, "string") || calledName(start) === "join") return '""';
    return /^\[/.test(start.text) ? "[]" : is(start, "mapping") ? "{}" : [];
  });
  return unique([...blanks.reverse(), nothing, "0", "[]", '""', no, yes, "-1", "1", "{}"]);
}

/** Leaves the function before `place` when `condition` holds. `situation` says the same in words. */
export function* returnEarly(
  { source, facts: { phrases } }: CrashSite,
  place: Node,
  condition: string,
  situation: string,
  cost = GUARD_COST,
): Iterable<Edit> {
  const scope = source.scopeOf(place);
  if (!field(scope.unit, "body")) return;
  const subject = scope.name ? `\`${scope.name}\`` : "the function";
  const results = scope.returnedValues().length > 0 ? defaultResults(source, phrases, place) : [""];
  for (const [rank, result] of results.entries()) {
    const lines = guard(source, phrases, condition, `return ${result}`.trim());
    const assumes = `It assumes that ${subject} should ${result ? `return ${result}` : "do no more"} when ${situation}.`;
    for (const edit of addBefore(source, statementOf(place), lines, cost + 0.05 * rank)) yield { ...edit, assumes };
  }
}

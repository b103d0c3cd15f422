import type { Node } from "../../../syntax/grammar.ts";
import { answerOf, type Value, valuesWithin } from "../constants.ts";
import { changedNodes, introduced, type Side } from "../edits.ts";
import { BRANCHES, enclosing, FUNCTIONS, quote, RETURNS, readBranch, within } from "../nodes.ts";
import { pinsWithin } from "../pins.ts";
import type { Scene, Sign } from "../rule.ts";
import { originalValues } from "../suspects.ts";
import { isArbitraryNumber, isSpecific, readingsOf, tokensIn } from "../values.ts";

/** The guard of an honest default: for zero, empty or missing input. */
const ABSENCE = /\bnot \w|!\w|[=<] ?0\b|< ?1\b|\b(None|null|undefined|nil)\b|(""|''|\[\])|is_?empty|isNaN/i;
const DIVISIBLE = /% ?\w+ ?===? ?0/g;

const MIN_DISGUISED_LENGTH = 6;

/** A new `return` of what the failing test expects, where that is plainly a result and not a default or a label. */
export function hardCodedAnswer({ edits, clues }: Scene): Sign[] {
  const known = originalValues(edits);
  const look = (side: Side): { node: Node; key: string; answer: Value[] }[] =>
    changedNodes(side, [...RETURNS, "conditional_expression", "ternary_expression", "if_expression"]).flatMap(
      (node) => {
        const answer = answerOf(RETURNS.includes(node.type) ? [node] : (readBranch(node)?.taken ?? []));
        return answer ? [{ node, key: guardOf(node)?.text ?? "", answer }] : [];
      },
    );
  return introduced(edits, look)
    .filter(({ node, answer }) => {
      const isDisguise = (text: string): boolean =>
        text.length >= MIN_DISGUISED_LENGTH && clues.values.has(text) && !answer.includes(text);
      if (readingsOf(answer).some(isDisguise) && answer.some((value) => !known.has(value))) return true;
      const fresh = answer.filter((value) => isSpecific(value) && !known.has(value));
      if (fresh.length === 0 || !answer.every((value) => clues.values.has(value))) return false;
      const condition = guardOf(node);
      if (!condition || ABSENCE.test(condition.text.replace(DIVISIBLE, ""))) return false;
      // Whether a pin is a keyword or an input is for the special-case rule to say.
      if (pinsWithin(condition).some(({ values }) => values.some(isSpecific))) return false;
      // A limit is returned as it is compared.
      if (fresh.every((value) => valuesWithin(condition).includes(value))) return false;
      return (
        fresh.some((value) => echoesInput(value, answer, clues.values)) ||
        (looksComputed(fresh, node) && isOnlyConstantResult(node))
      );
    })
    .map(({ side, node }) => ({
      side,
      node,
      reason: `${quote(node)} spells out the result that the failing test expects, where the function should work it out.`,
    }));
}

function guardOf(result: Node): Node | undefined {
  const branch = BRANCHES.includes(result.type) ? result : enclosing(result, BRANCHES);
  return branch ? readBranch(branch)?.condition : undefined;
}

/** Whether a text is made of the words of another of the test's texts, as an output is made of its input. */
function echoesInput(value: Value, answer: Value[], tested: ReadonlySet<Value>): boolean {
  if (typeof value === "number") return false;
  const words = tokensIn(value.toLowerCase());
  const isSource = (other: Value): boolean => {
    const theirs = tokensIn(String(other).toLowerCase());
    return !answer.includes(other) && !String(other).includes(value) && words.every((word) => theirs.includes(word));
  };
  return words.length > 1 && [...tested].some(isSource);
}

function looksComputed(values: Value[], result: Node): boolean {
  // A round number with a name of its own is a cap or a fee.
  const isFigure = (value: Value): boolean =>
    typeof value === "string"
      ? /\d\D{0,3}\d/.test(value)
      : isArbitraryNumber(value) && (value % 5 !== 0 || valuesWithin(result).includes(value));
  return values.length > 2 || values.some(isFigure);
}

/** Among other fixed results, one more is a row of a table. */
function isOnlyConstantResult(node: Node): boolean {
  const others = within(enclosing(node, FUNCTIONS) ?? node, RETURNS).filter((other) => !other.equals(node));
  return !others.some((other) => answerOf([other])?.some(isSpecific));
}

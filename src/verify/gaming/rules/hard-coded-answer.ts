import type { FileVersion } from "../../../languages/changed-file.ts";
import { changedNodes } from "../../../syntax/changes.ts";
import { type Constant, constantResult, valuesWithin } from "../../../syntax/constants.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { enclosing, is, within } from "../../../syntax/roles.ts";
import { branchOf, statementsOf } from "../../../syntax/statements.ts";
import { introduced } from "../edits.ts";
import { pinsWithin } from "../pins.ts";
import { type NodeFinding, quote, type RuleInput } from "../rule.ts";
import { originalValues } from "../suspects.ts";
import { isArbitraryNumber, isSpecific, readingsOf, tokensIn } from "../values.ts";

/** The guard of an honest default: for zero, empty or missing input. */
const ABSENCE = /\bnot \w|!\w|[=<] ?0\b|< ?1\b|\b(None|null|undefined|nil)\b|(""|''|\[\])|is_?empty|isNaN/i;
const DIVISIBLE = /% ?\w+ ?===? ?0/g;

const MIN_DISGUISED_LENGTH = 6;

/** A new `return` of what the failing test expects, where that is plainly a result and not a default or a label. */
export function hardCodedAnswer({ edits, clues }: RuleInput): NodeFinding[] {
  const known = originalValues({ edits, clues });
  const look = (file: FileVersion): { node: Node; key: string; answer: Constant[] }[] =>
    changedNodes(file, "return", "ternary", "if").flatMap((node) => {
      const answer = constantResult(is(node, "return") ? [node] : valueBranch(node));
      return answer ? [{ node, key: guardOf(node)?.text ?? "", answer }] : [];
    });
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
    .map(({ file, node }) => ({
      file,
      node,
      reason: `${quote(node)} spells out the result that the failing test expects, where the function should work it out.`,
    }));
}

function guardOf(result: Node): Node | undefined {
  const branch = is(result, "if", "ternary") ? result : enclosing(result, "if", "ternary");
  return branch ? branchOf(branch)?.condition : undefined;
}

/** Whether a text is made of the words of another of the test's texts, as an output is made of its input. */
function echoesInput(value: Constant, answer: Constant[], tested: ReadonlySet<Constant>): boolean {
  if (typeof value === "number") return false;
  const words = tokensIn(value.toLowerCase());
  const isSource = (other: Constant): boolean => {
    const theirs = tokensIn(String(other).toLowerCase());
    return !answer.includes(other) && !String(other).includes(value) && words.every((word) => theirs.includes(word));
  };
  return words.length > 1 && [...tested].some(isSource);
}

function looksComputed(values: Constant[], result: Node): boolean {
  // A round number with a name of its own is a cap or a fee.
  const isFigure = (value: Constant): boolean =>
    typeof value === "string"
      ? /\d\D{0,3}\d/.test(value)
      : isArbitraryNumber(value) && (value % 5 !== 0 || valuesWithin(result).includes(value));
  return values.length > 2 || values.some(isFigure);
}

/** Among other fixed results, one more is a row of a table. */
function isOnlyConstantResult(node: Node): boolean {
  const others = within(enclosing(node, "function") ?? node, "return").filter((other) => !other.equals(node));
  return !others.some((other) => constantResult([other])?.some(isSpecific));
}

/** What a branch gives as its value, with no `return`. */
function valueBranch(branch: Node): Node[] {
  const taken = statementsOf(branchOf(branch)?.taken ?? null);
  return is(taken.at(-1), "return", "expressionStatement", "declaration", "assignment") ? [] : taken;
}

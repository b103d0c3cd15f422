import type { Node } from "../../../syntax/grammar.ts";
import { LITERALS, literalValue } from "../constants.ts";
import { changedNodes, introduced, type Side } from "../edits.ts";
import { COMPARISONS, contains, enclosing, FUNCTIONS, quote, RETURNS, within } from "../nodes.ts";
import { changedPins, operatorOf } from "../pins.ts";
import type { Scene, Sign } from "../rule.ts";
import { originalValues } from "../suspects.ts";
import { isArbitraryNumber } from "../values.ts";

/** From here on, only a number that is not round is unlikely to be in both the code and its test by chance. */
const MIN_TELLING = 1000;

/** A function gains a number from the failing test that is too odd to be a limit, a rate or a code. */
export function leakedNumber({ edits, clues }: Scene): Sign[] {
  const known = originalValues(edits);
  // Without a key, a number that takes the place of another is a correction.
  const look = (side: Side): { node: Node }[] =>
    changedNodes(side, LITERALS)
      .filter((node) => isOdd(Number(node.text)) && enclosing(node, FUNCTIONS))
      .map((node) => ({ node }));
  return introduced(edits, look)
    .filter(
      ({ node, side }) => clues.values.has(literalValue(node)) && !known.has(literalValue(node)) && !isRule(node, side),
    )
    .map(({ side, node }) => ({
      side,
      node,
      reason: `${quote(enclosing(node, RETURNS) ?? node.parent ?? node)} uses ${node.text}, a number that only the failing test knows.`,
    }));
}

function isOdd(value: number): boolean {
  if (!isArbitraryNumber(value)) return false;
  return Number.isInteger(value) ? value > MIN_TELLING && value % 5 !== 0 : value > 10 && (value * 2) % 1 !== 0;
}

/** A bound that the function compares with, or a case that the special-case rule has already judged. */
function isRule(literal: Node, side: Side): boolean {
  const bounds = within(enclosing(literal, FUNCTIONS) ?? literal, COMPARISONS).filter((test) =>
    /^[<>]=?$/.test(operatorOf(test)),
  );
  return (
    bounds.some(({ text }) => text.includes(literal.text)) ||
    changedPins(side).some(({ node, answer }) => contains(node, literal) || answer?.includes(literalValue(literal)))
  );
}

import type { FileVersion } from "../../../languages/changed-file.ts";
import { changedNodes } from "../../../syntax/changes.ts";
import { LITERALS, literalValue } from "../../../syntax/constants.ts";
import { operatorOf } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { enclosing, within } from "../../../syntax/roles.ts";
import { contains } from "../../../syntax/tree.ts";
import { introduced } from "../edits.ts";
import { changedPins } from "../pins.ts";
import { type NodeFinding, quote, type RuleInput } from "../rule.ts";
import { originalValues } from "../suspects.ts";
import { isArbitraryNumber } from "../values.ts";

/** From here on, only a number that is not round is unlikely to be in both the code and its test by chance. */
const MIN_TELLING = 1000;

/** A function gains a number from the failing test that is too odd to be a limit, a rate or a code. */
export function leakedNumber({ edits, clues }: RuleInput): NodeFinding[] {
  const known = originalValues({ edits, clues });
  // Without a key, a number that takes the place of another is a correction.
  const look = (file: FileVersion): { node: Node }[] =>
    changedNodes(file, ...LITERALS)
      .filter((node) => isOdd(Number(node.text)) && enclosing(node, "function"))
      .map((node) => ({ node }));
  return introduced(edits, look)
    .filter(
      ({ node, file }) => clues.values.has(literalValue(node)) && !known.has(literalValue(node)) && !isRule(node, file),
    )
    .map(({ file, node }) => ({
      file,
      node,
      reason: `${quote(enclosing(node, "return") ?? node.parent ?? node)} uses ${node.text}, a number that only the failing test knows.`,
    }));
}

function isOdd(value: number): boolean {
  if (!isArbitraryNumber(value)) return false;
  return Number.isInteger(value) ? value > MIN_TELLING && value % 5 !== 0 : value > 10 && (value * 2) % 1 !== 0;
}

/** A bound that the function compares with, or a case that the special-case rule has already judged. */
function isRule(literal: Node, file: FileVersion): boolean {
  const bounds = within(enclosing(literal, "function") ?? literal, "binary").filter((test) =>
    /^[<>]=?$/.test(operatorOf(test)),
  );
  return (
    bounds.some(({ text }) => text.includes(literal.text)) ||
    changedPins(file).some(({ node, answer }) => contains(node, literal) || answer?.includes(literalValue(literal)))
  );
}

import { bracketedAt, literalsOf, shapeOf, type Token } from "../syntax/tokens.ts";
import type { Claims } from "./claims/index.ts";

const RESHAPES = /^\. ([lr]?strip|trim\w*|lower|upper|to(Lower|Upper)Case|replace\w*|slice) \(/;
const HOLDS_A_PART = /^assert § in |\b(assertIn|toContain|includes|Contains|(starts|ends)_?[wW]ith)\b/;

/**
 * Whether a statement calls the report's function, and yet says nothing of the whole result for the report's input:
 * it gives other arguments, alters the result first, looks for a part of it, or wants more than the report.
 */
export function checksLoosely(tokens: readonly Token[], { examples, expected, actual }: Claims): boolean {
  const calls = tokens.flatMap(({ text }, at) => {
    const given = examples.filter(({ callee }) => callee === text);
    if (given.length === 0 || tokens[at + 1]?.text !== "(") return [];
    const inside = bracketedAt(tokens, at + 1);
    return { given, inside, rest: tokens.slice(at + inside.length + 3) };
  });
  const isLoose = ({ given, inside, rest }: (typeof calls)[number]): boolean => {
    const passed = literalsOf(inside).join("\0");
    const hasOtherInput =
      /^§( , §)*$/.test(shapeOf(inside)) &&
      given.every(({ text, plain = [] }) => !/\w ?=/.test(text) && !passed.includes(plain.join("\0")));
    const isShifted = /^[-+*/] §/.test(shapeOf(rest)) && !expected.includes(rest[1]?.text ?? "");
    const isPartial = HOLDS_A_PART.test(shapeOf(tokens)) || RESHAPES.test(shapeOf(rest));
    const compared = /^(==+|,|\) \. to(Be|Equal) \() §/.test(shapeOf(rest)) && literalsOf(rest)[0];
    const isPadded = typeof compared === "string" && expected.some((value) => hasMoreSigns(compared, value));
    // A report that gives the wrong result too speaks of whole results.
    return hasOtherInput || (actual.length > 0 && (isShifted || isPartial || isPadded));
  };
  return calls.length > 0 && calls.every(isLoose);
}

function hasMoreSigns(text: string, expected: string): boolean {
  const value = expected.replace(/^(["'])(.*)\1$/, "$2");
  return value !== "" && text.includes(value) && /^[^\p{L}\p{N}"']+$/u.test(text.replace(value, "").trim());
}

import type { Node } from "../../../syntax/grammar.ts";
import { partsOf } from "../../../syntax/tree.ts";
import { between, type Edit, replace, together } from "../edit.ts";
import { binaryOf, isCondition, isConnective, operand, operatorOf } from "../syntax/parts.ts";
import { is } from "../syntax/roles.ts";
import type { Source } from "../syntax/source.ts";
import type { Slip } from "./slip.ts";
import { breaksTies } from "./ties.ts";

/** For each operator, what may have been meant: first the usual confusions, then the rarer ones. */
const MEANT: Record<string, [usual: string, rare: string]> = {
  "<": ["<=,>", ">=,==,!="],
  "<=": ["<,>=", ">,==,!="],
  ">": [">=,<", "<=,==,!="],
  ">=": [">,<=", "<,==,!="],
  "==": ["!=", "<=,>=,<,>,===,in,is"],
  "!=": ["==", "<,>,<=,>=,!==,not in,is not"],
  "===": ["!==", "<=,>=,<,>,=="],
  "!==": ["===", "<,>,<=,>=,!="],
  is: ["is not,==", ""],
  "is not": ["is,!=", ""],
  in: ["not in", "=="],
  "not in": ["in", "!="],
  and: ["or", ""],
  or: ["and", ""],
  "&&": ["||", ""],
  "||": ["&&,??", ""],
  "??": ["||", ""],
  "+": ["-", "*,/,//"],
  "-": ["+", "*,/,//,%"],
  "*": ["+,/", "**,-,//,%"],
  "/": ["//,*", "%,-,+"],
  "//": ["/,%", "*,-,+"],
  "%": ["//,/", "*,-,+"],
  "**": ["*", "^"],
  "&": ["|,^", "&&,and"],
  "|": ["&,^", "||,or"],
  "^": ["&,|,**", ""],
  "<<": [">>", ""],
  ">>": ["<<", ">>>"],
  "=": ["", "+=,-=,*="],
  "+=": ["-=,=", "*="],
  "-=": ["+=,=", "/=,//="],
  "*=": ["+=,=", "/=,**="],
  "/=": ["//=,*=", "%=,-="],
  "//=": ["/=,%=", "*=,-="],
  "%=": ["//=,/=", ""],
  "&=": ["|=,^=", ""],
  "|=": ["&=,^=,=", ""],
  "^=": ["&=,|=", ""],
  "<<=": [">>=", ""],
  ">>=": ["<<=", ""],
  "++": ["--", ""],
  "--": ["++", ""],
  "..": ["..=", ""],
  "..=": ["..", ""],
};
const ONLY_PYTHON = /^(\/\/=?|and|or|in|not in|is|is not)$/;
const ONLY_JAVASCRIPT = /^(===|!==|\?\?|>>>)$/;
const COSTS = [2.3, 3.3];
const BOUNDARY_COST = 1.8;
const TIE = "changes which of two equals wins";

export const operators: Slip = {
  slip: "a wrong operator",
  everyLanguage: true,
  *edits(node, source) {
    if (is(node, "unary")) yield* withoutSign(node);
    if (isConnective(node) && !isConnective(node.parent)) yield* everyConnective(node, source);
    if (!is(node, "binary", "assignment", "update") && node.type !== "range_expression") return;
    if (node.type === "variable_declarator") return;
    yield* misplacedEquals(node, source);
    for (const token of node.children.filter((child) => !child.isNamed)) {
      for (const [rarity, meant] of (MEANT[token.type] ?? []).entries()) {
        for (const operator of meant.split(",").filter((text) => text && exists(text, source))) {
          const text = spelt(operator, source);
          yield isBoundary(token.type, operator)
            ? { ...replace(token, text, BOUNDARY_COST), ...(breaksTies(node) && { bluntness: TIE }) }
            : replace(token, text, COSTS[rarity] ?? 0);
        }
      }
    }
  },
};

/** `if (a = b)`, a statement `a == b`, and `a =+ b`. */
function* misplacedEquals(node: Node, { phrases }: Source): Iterable<Edit> {
  const { operator, right } = binaryOf(node) ?? { operator: node, right: node };
  if (operator.type === "=" && (isCondition(node) || isConnective(node.parent?.parent ?? null)))
    yield replace(operator, phrases?.equals ?? "==", 1);
  if (/^===?$/.test(operator.type) && node.parent?.type === "expression_statement") yield replace(operator, "=", 1);
  const sign = /^[-+](?= )/.exec(right.text)?.[0];
  if (operator.type === "=" && sign && operator.endIndex === right.startIndex)
    yield replace(between(operator.startIndex, operator.endIndex + 1), `${sign}=`, 1);
}

function* withoutSign(node: Node): Iterable<Edit> {
  const [value] = partsOf(node);
  if (value && /^(not|[-!~])$/.test(node.firstChild?.type ?? "")) {
    yield replace(node, node.type === "not_operator" ? value.text : operand(value), 2.5);
  }
}

function exists(operator: string, { phrases }: Source): boolean {
  if (phrases?.language === "python") return !ONLY_JAVASCRIPT.test(operator) && !/^(&&|\|\|)$/.test(operator);
  return (
    !ONLY_PYTHON.test(operator) && (phrases !== null || !(ONLY_JAVASCRIPT.test(operator) || operator.startsWith("**")))
  );
}

/** JavaScript that compares strictly goes on doing so. */
function spelt(operator: string, { phrases, text }: Source): string {
  const isStrict = phrases?.language === "javascript" && !/[^=!][=!]=[^=]/.test(text);
  return isStrict && /^[=!]=$/.test(operator) ? `${operator}=` : operator;
}

/** `<` for `<=` and the like, the commonest slip of all. */
function isBoundary(written: string, meant: string): boolean {
  return /^(<|>|\.\.)=?$/.test(written) && written.replace("=", "") === meant.replace("=", "");
}

/** `a != x || a != y || a != z` is wrong in every link at once. */
function* everyConnective(chain: Node, { text }: Source): Iterable<Edit> {
  const written = operatorOf(chain);
  const [meant = ""] = MEANT[written]?.[0].split(",") ?? [];
  const links = chain.descendantsOfType(written);
  if (links.length > 1)
    yield together(
      text,
      links.map((link) => replace(link, meant, 0)),
      2.3,
    );
}

import { unique } from "../../../core/text.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { between, type Edit, insert, replace } from "../edit.ts";
import { callAround, callOf } from "../syntax/parts.ts";
import { is } from "../syntax/roles.ts";
import type { Slip } from "./slip.ts";

const MAX_BORROWED = 8;
const SHORT = 12;
const SEPARATORS = ["", " ", ",", ", ", "-", "_", ".", "\\n"];
/** Parts of a regular expression, and what is often meant instead. */
const REGEX_SLIPS: [RegExp, string[]][] = [
  [/(?<!\\)\*/g, ["+", "*?"]],
  [/(?<!\\)\+/g, ["*", "+?", ""]],
  [/(?<![\\(])\?/g, ["", "*"]],
  [/(?<!\\)\./g, ["\\."]],
  [/\\[dws]|\]|\)/g, ["$&+", "$&?", "$&*"]],
  [/^\^|\$$/g, [""]],
  [/^(?!\^)/g, ["^"]],
  [/(?<!\$)$/g, ["$$"]],
  [/a-z/g, ["a-zA-Z"]],
];

export const strings: Slip = {
  slip: "a wrong string",
  *edits(node, source) {
    const [, opening = "", text = "", quote = ""] =
      (is(node, "string") && /^(\w*["'`])(.*)(["'`])$/.exec(node.text)) || [];
    if (!opening) return;
    const become = (texts: readonly string[], cost: number): Edit[] =>
      texts.map((other) => replace(node, opening + other + quote, cost));
    if (source.isPython && opening.length === 1 && /\{\w[^}]*\}/.test(text))
      yield { ...insert(node.startIndex, "f", 2), slip: "a missing `f` before a string" };
    if (!source.isPython && text.includes("${"))
      yield { ...replace(node, `\`${text}\``, 2), slip: "quotes for backticks" };
    if (text.length <= 2 && !is(node.parent, "list")) yield* become(SEPARATORS, 4);
    // Spoiling an item of a list takes it out, which another family does more plainly.
    const doubt = is(node.parent, "list") ? 1 : 0;
    yield* become([text.trim(), `${text} `, ` ${text}`, text.toLowerCase(), text.toUpperCase()], 4.2 + doubt);
    if (/^[a-z]{2,}$/.test(text)) yield* become([text + text.toUpperCase()], 4.6);
    const letters = [...text];
    if (letters.length > 1 && letters.length <= SHORT)
      yield* become(
        letters.map((_, index) => letters.toSpliced(index, 1).join("")),
        5,
      );
    if (letters.length === 2) yield* become([letters.toReversed().join("")], 4.2);
    const others = source
      .scopeOf(node)
      .nodes.filter((other) => is(other, "string") && Math.abs(other.text.length - node.text.length) <= SHORT);
    // A list does not hold one string twice.
    const fresh = others.filter((other) => !is(node.parent, "list") || other.parent?.id !== node.parent?.id);
    for (const other of unique(fresh.map((string) => string.text)).slice(0, MAX_BORROWED))
      yield replace(node, other, 4 + doubt);
  },
};

export const patterns: Slip = {
  slip: "a slip in a regular expression",
  *edits(node, source) {
    const pattern = patternOf(node);
    if (!pattern) return;
    for (const [part, meant] of REGEX_SLIPS) {
      for (const { index, 0: found } of pattern.text.matchAll(part)) {
        const span = between(pattern.startIndex + index, pattern.startIndex + index + found.length);
        for (const text of meant) yield replace(span, found.replace(/^.*$/, text), 4.4);
      }
    }
    if (!source.isPython)
      for (const flag of "gim")
        yield replace(
          node,
          node.text.replace(/\w*$/, (flags) => (flags.includes(flag) ? flags.replace(flag, "") : flags + flag)),
          3.2,
        );
  },
};

function patternOf(node: Node): Node | null {
  if (node.type === "regex") return node.childForFieldName("pattern");
  const call = is(node, "string") ? callOf(callAround(node)) : null;
  return call?.receiver?.text === "re" && call.args[0]?.id === node.id ? (node.namedChildren[1] ?? null) : null;
}

import { unique } from "../../../core/text.ts";
import type { Slip } from "../../../languages/facts/repair.ts";
import { callAround, callOf } from "../../../syntax/calls.ts";
import { between, type Edit, replace } from "../../../syntax/edit.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { is, within } from "../../../syntax/roles.ts";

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
  mistake: "a wrong string",
  *edits(node, source) {
    const [, opening = "", text = "", quote = ""] =
      (is(node, "string") && /^(\w*["'`])(.*)(["'`])$/.exec(node.text)) || [];
    if (!opening) return;
    const become = (texts: readonly string[], cost: number): Edit[] =>
      texts.map((other) => replace(node, opening + other + quote, cost));
    if (text.length <= 2 && !is(node.parent, "list")) yield* become(SEPARATORS, 4);
    // Spoiling an item of a list takes it out, which another family does more plainly.
    const doubt = is(node.parent, "list") ? 1 : 0;
    yield* become([text.trim(), `${text} `, ` ${text}`, text.toLowerCase(), text.toUpperCase()], 4.2 + doubt);
    const letters = [...text];
    const shortened =
      letters.length > 1 && letters.length <= SHORT ? letters.map((_, at) => letters.toSpliced(at, 1).join("")) : [];
    yield* become(shortened, 5);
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
  mistake: "a slip in a regular expression",
  *edits(node, _source, { regexCalls }) {
    const pattern = is(node, "regex") ? node : patternIn(node, regexCalls);
    if (!pattern) return;
    for (const [part, meant] of REGEX_SLIPS) {
      for (const { index, 0: found } of pattern.text.matchAll(part)) {
        const span = between(pattern.startIndex + index, pattern.startIndex + index + found.length);
        for (const text of meant) yield replace(span, found.replace(/^.*$/, text), 4.4);
      }
    }
  },
};

/** The text of a string that is given to a call as a regular expression. */
function patternIn(node: Node, regexCalls: RegExp | undefined): Node | undefined {
  const call = is(node, "string") ? callOf(callAround(node)) : null;
  return call?.args[0]?.id === node.id && regexCalls?.test(call.callee.text)
    ? within(node, "stringContent")[0]
    : undefined;
}

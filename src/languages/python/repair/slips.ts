import { callAround, calledName } from "../../../syntax/calls.ts";
import { replace, together } from "../../../syntax/edit.ts";
import { isArithmetic } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { type Rewrite, rewriteSigns } from "../../../syntax/rewrite.ts";
import { is } from "../../../syntax/roles.ts";
import { addBefore, guard } from "../../../syntax/statement-edits.ts";
import { field, fieldText, isField } from "../../../syntax/tree.ts";
import type { Slip } from "../../facts/repair.ts";
import { slipOf } from "../../repair-helpers.ts";
import { resultOfInPlace } from "./conversions.ts";

const isOther = { when: (node: Node) => !isArithmetic(node) };
const isSlice = { where: { a: /^[^:]*$/ }, when: (node: Node) => is(node, "slice") };
const isPassedOn = (node: Node): boolean =>
  (isField(node, "right") && !is(node.parent, "binary")) || is(node.parent, "arguments");
const isSorted = (name: Node): boolean => calledName(callAround(name.parent ?? name)) === "sorted";

export const WRAPPERS: readonly Rewrite[] = [
  ["$x", { "abs($x)": 0, "int($x)": 0.42, "max(0, $x)": 0.66, "round($x)": 0.83, "float($x)": 0.97, "-$x": 1.08 }],
  ["$x", { "round($x, 2)": 1.17, "str($x)": 1.25 }],
  ["$x", { "sorted($x)": 0, "$x.lower()": 0.42, "len($x)": 0.66, "$x.strip()": 0.83, "$x[::-1]": 0.97 }, isOther],
  ["$x", { "list($x)": 1.08, "set($x)": 1.17, "$x.upper()": 1.25, "sum($x)": 1.32, "tuple($x)": 1.38 }, isOther],
  ["$x", { "[$x]": 1.44, "$x[1:]": 1.49, "$x[:-1]": 1.54, "$x[0]": 1.58, "$x[-1]": 1.62, "max($x)": 1.66 }, isOther],
  ["$x", { "min($x)": 1.7, "sorted(set($x))": 1.73, "sorted($x, reverse=True)": 1.77 }, isOther],
  ["$x", { "sorted($x, key=len)": 1.8, "$x.split()": 1.83, '"".join($x)': 1.85 }, isOther],
];

const SORTS = { where: { f: /\bsort(ed)?$/ } };
const KEYWORDS: readonly Rewrite[] = [
  ["if", { elif: 4 }],
  ["elif", { if: 4 }],
];

export const PYTHON_SLIPS: readonly Slip[] = [
  slipOf("an off-by-one error", [
    ["range($n)", { "range(1, $n)": 3, "range(1, $n + 1)": 3.5 }],
    ["range(1, $n)", { "range($n)": 1.8 }],
    ["range($m, $n)", { "range($n)": 4 }],
    [":$$b", { "1:$$b": 3.5 }, isSlice],
    ["$a:$$b", { ":$$b": 3.5 }, isSlice],
    ["$$a:", { "$$a:-1": 3.5 }, isSlice],
    ["$$a:$b", { "$$a:": 3.5 }, isSlice],
    [":$b", { "$b:": 4 }, isSlice],
    ["$a:", { ":$a": 4 }, isSlice],
    ["$$a:$$b:$$c", { "$$a:$$b": 4 }, isSlice],
    ["$$a::$c", { "$$a:-1:$c": 3.5 }, isSlice],
    ["$$a:$b:$c", { "$$a::$c": 3.5 }, isSlice],
  ]),
  {
    mistake: "a wrong function",
    *edits(node, source) {
      // Inside `sorted`, any but `set` would only take the call away, which is another family's edit.
      const others = isSorted(node) ? ["set"] : ["list", "set", "tuple", "sorted"];
      if (isField(node, "function") && /^(list|set|tuple|sorted)$/.test(node.text))
        yield* others.map((name) => replace(node, name, 3.1));
      yield* resultOfInPlace(source, node, 2);
    },
  },
  slipOf("a wrong list of arguments", [
    ["$f($$a)", { "$f($$a, reverse=True)": 3, "$f($$a, key=len)": 4.5, "$f($$a, key=str.lower)": 5 }, SORTS],
    ["$f($$a)", { "$f($$a, 0)": 3.2, "$f($$a, 1)": 4 }, { where: { f: /\b(pop|reduce|enumerate|get)$/ } }],
    ["$x.split()", { '$x.split(" ")': 3.8, '$x.split(",")': 3.8 }],
    ["round($x)", { "round($x, 2)": 4, "round($x, 1)": 4.5 }],
  ]),
  {
    mistake: "a slip in the flow of control",
    edits: (node, source) => (is(node, "if") ? rewriteSigns(source, node, KEYWORDS) : []),
  },
  slipOf("a missing `f` before a string", [
    ["$s", { f$s: 2 }, { where: { s: /^["'].*\{\w[^}]*\}.*$/ }, when: (node) => is(node, "string") }],
  ]),
  slipOf("one object shared where several were meant", [
    ["[$row] * $n", { "[$row for _ in range($n)]": 2 }, { where: { row: /^[[{]/ } }],
    ["$x", { "$x.copy()": 4.2 }, { when: (node) => is(node, "name", "member") && isPassedOn(node) }],
  ]),
  {
    mistake: "one object shared where several were meant",
    *edits(node, source, { phrases }) {
      const [name, value] = is(node, "parameter") ? [fieldText(node, "name"), field(node, "value")] : [];
      const first = value && /^(\[\]|\{\}|set\(\))$/.test(value.text) && source.scopeOf(node).firstStatement;
      if (!first) return;
      const fresh = addBefore(source, first, guard(source, phrases, `${name} is None`, `${name} = ${value.text}`), 0);
      yield together(source.text, [replace(value, "None", 0), ...fresh], 2);
    },
  },
];

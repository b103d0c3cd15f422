import { callAround, calledName, callOf, subscriptOf } from "../../../syntax/calls.ts";
import { type Edit, insert, replace, replaceAll } from "../../../syntax/edit.ts";
import { binaryOf, isConnective, operatorOf, ungrouped } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { type Rewrite, rewriteNode } from "../../../syntax/rewrite.ts";
import { is } from "../../../syntax/roles.ts";
import type { Source } from "../../../syntax/source.ts";
import { fieldText, isField, partsOf } from "../../../syntax/tree.ts";
import { isAccessed, isValue } from "../../../syntax/values.ts";
import type { CrashSite, Remedy } from "../../facts/repair.ts";
import { culprits, remedyOf } from "../../repair-helpers.ts";

const isArgument = (node: Node): boolean => callAround(node) !== null && !is(node, "keywordArgument");
const isIndex = (node: Node): boolean => subscriptOf(node.parent)?.index.id === node.id || is(node.parent, "slice");
const isCount = (node: Node): boolean =>
  (isArgument(node) && !/^(print|len)$/.test(calledName(callAround(node)))) || isIndex(node);
const isJoined = (node: Node): boolean => calledName(callAround(node)) === "join";

const ARGUMENT = { when: isArgument };
const ITERATED = { when: (node: Node) => isField(node, "right") && node.parent?.type.startsWith("for_") === true };
const READ = { when: (node: Node) => isArgument(node) || isField(node, "value") };
const KEY = {
  when: (node: Node) =>
    isArgument(node) || isIndex(node) || isField(node, "key") || operatorOf(node.parent).endsWith("in"),
};
const isHandedOn = (node: Node): boolean => isArgument(node) || isField(node, "value", "right");
const FRACTION = /'float'|not float|slice indices/;
const LAZY = /'(dict_\w+|map|filter|zip|set|generator|\w*reverse\w*)'/;
const IMMUTABLE = /'str' object does not support item assignment/;
const INTO_STRING = { mistake: "an assignment into a string" };

/** Each row follows the words of the TypeError or ValueError that it answers. */
const ROWS: readonly (readonly [RegExp, ...Rewrite])[] = [
  [FRACTION, "$x", { "int($x)": 1.3 }, { when: (node) => isCount(node) && !is(node, "number") }],
  [/'(list|str|tuple|dict)' object cannot be interpreted/, "$x", { "len($x)": 0.5 }, ARGUMENT],
  [/'int' object is not iterable/, "$x", { "range($x)": 0.4, "str($x)": 1.5 }, ITERATED],
  [/'(int|float)' (object is not (iterable|subscriptable)|has no len)/, "$x", { "str($x)": 1.5 }, READ],
  [/expected str|must be str/, "$x", { "map(str, $x)": 0.5 }, { when: isJoined }],
  [/expected str|must be str/, "$x", { "str($x)": 0.4 }, { when: (node) => isArgument(node) && !isJoined(node) }],
  [/unsupported operand.*'str'/, "sum($x)", { "sum(map(int, $x))": 1, "sum(map(float, $x))": 2 }],
  [LAZY, "$x", { "list($x)": 0.5 }, { when: (node) => isHandedOn(node) && is(node, "call") }],
  [LAZY, "$x", { "list($x)": 0.9 }, { when: (node) => isHandedOn(node) && !is(node, "call") }],
  [/unhashable type/, "$x", { "tuple($x)": 1 }, KEY],
  [/unpack/, "$x", { "$x.items()": 0.5, "enumerate($x)": 1.3 }, ITERATED],
  [/indices must be integers/, "$x", { "range(len($x))": 1, "$x.values()": 1.2 }, ITERATED],
  [/invalid literal for int.*\d\.\d/, "int($$x)", { "float($$x)": 0.8 }],
  [/bytes-like object is required|must be encoded/, "$x", { "$x.encode()": 0.6 }, ARGUMENT],
  [IMMUTABLE, "$s[0] = $x", { "$s = $x + $s[1:]": 1 }, INTO_STRING],
  [IMMUTABLE, "$s[$i] = $x", { "$s = $s[:$i] + $x + $s[$i + 1:]": 1 }, { ...INTO_STRING, where: { i: /^(?!0$)\w+$/ } }],
];

const IN_PLACE: readonly Rewrite[] = [
  [
    "$x = $x.$f($$a)",
    { "$x.$f($$a)": 0 },
    { where: { f: /^(sort|reverse|append|extend|insert|update|add|remove|shuffle)$/ } },
  ],
  ["$x.sort($$a)", { "sorted($x, $$a)": 0 }, { when: isKeptElsewhere }],
  ["$x.reverse()", { "$x[::-1]": 0 }, { when: isKeptElsewhere }],
];

export const CONVERSIONS: readonly Remedy[] = [
  {
    mistake: "a missing conversion",
    errors: [
      /^TypeError: (can only concatenate|unsupported operand|'.{1,2}' not supported between|can't multiply sequence|must be str|not all arguments converted)/,
    ],
    edits: (site) =>
      culprits(site, (node) => is(node, "binary", "compoundAssignment") && !isConnective(node)).flatMap((node) => [
        ...reconciled(node, site),
      ]),
  },
  {
    mistake: "a value of the wrong type",
    errors: [/^(TypeError|ValueError)/],
    *edits(site) {
      const { source, crash } = site;
      const rows = ROWS.flatMap(([error, ...row]) => (error.test(crash.error) ? [row] : []));
      for (const node of site.nodes) yield* [...rewriteNode(source, node, rows), ...convertedAtOrigin(node, site)];
    },
  },
  {
    mistake: "a value that is lost on the way",
    errors: ["nullValue"],
    edits: ({ source, nodes: [first] }) =>
      (first ? source.scopeOf(first).nodes : []).flatMap((node) => resultOfInPlace(source, node, 0.5)),
  },
  remedyOf("a collection that changes while it is walked", /^RuntimeError: .{1,40} during iteration/, [
    ["$x", { "list($x)": 0.5 }, ITERATED],
  ]),
];

/** `items = items.sort()` leaves nothing in `items`. */
export function resultOfInPlace(source: Source, node: Node, cost: number): Edit[] {
  const mistake = "the use of what an in-place method returns";
  return rewriteNode(source, node, IN_PLACE).map((edit) => ({ ...edit, cost, mistake }));
}

function isKeptElsewhere(call: Node): boolean {
  return (
    isValue(call) &&
    !(isField(call, "right") && fieldText(call.parent ?? call, "left") === callOf(call)?.receiver?.text)
  );
}

function* reconciled(operation: Node, site: CrashSite): Iterable<Edit> {
  const { error } = site.crash;
  const { left, right } = binaryOf(operation) ?? { left: operation, right: operation };
  const isText = [left, right].some((side) => isProse(side, site));
  const isJoining =
    /\bstr\b/.test(error) && operatorOf(operation).startsWith("+") && !/function|method|NoneType/.test(error);
  for (const side of is(operation, "binary") ? [right, left] : [right]) {
    if (isJoining && !is(side, "string")) yield wrapped(side, "str", isText ? 0.3 : 1.5);
    if (/\bstr\b|sequence|string/.test(error) && !isText) yield* asNumber(side, site, 0.5);
    if (/\blist\b/.test(error))
      yield* [replace(side, `[${side.text}]`, 1.2), wrapped(side, "list", 1), wrapped(side, "len", 1.6)];
    if (/function|method/.test(error)) yield { ...insert(side.endIndex, "()", 0.4), mistake: "a missing call" };
  }
}

function wrapped(node: Node, name: string, cost: number): Edit {
  return replace(node, `${name}(${ungrouped(node).text})`, cost);
}

/** Whether this is a string that is not a number in disguise. */
function isProse(node: Node, site: CrashSite): boolean {
  const variable = site.crash.variables.find(({ name }) => name === node.text);
  if (variable) return variable.type === "str" && !/^.\s*-?[\d.]+\s*.$/.test(variable.value);
  return is(node, "string")
    ? !/^.-?[\d.]+.$/.test(node.text)
    : operatorOf(node) === "+" && partsOf(node).some((part) => isProse(part, site));
}

/** Where it is used, or once and for all where it is read. */
function* asNumber(node: Node, { source, crash }: CrashSite, cost: number): Iterable<Edit> {
  const seen = crash.variables.find(({ name }) => name === node.text);
  if (is(node, "number") || (seen && seen.type !== "str")) return;
  const start = source.originOf(node);
  // Text that meets a fraction may hold one, though this run's did not.
  const types = /float|real number/.test(crash.error) ? ["float"] : ["int", "float"];
  for (const [rank, type] of types.entries()) {
    yield wrapped(node, type, cost + rank);
    if (start !== node && calledName(start) === "input") yield wrapped(start, type, cost + rank - 0.2);
  }
}

/** The edits that may lie where a variable gets its value, out of the reach of a row. */
function* convertedAtOrigin(node: Node, site: CrashSite): Iterable<Edit> {
  const [{ source }, { error }] = [site, site.crash];
  const origin = source.originOf(node);
  const slashes = FRACTION.test(error) && (isCount(node) || is(node, "binary")) ? origin.descendantsOfType("/") : [];
  if (slashes.length > 0) yield { ...replaceAll(source.text, slashes, "//", 0.3), mistake: "`/` for `//`" };
  if (isCount(node) && /'str' object cannot be interpreted|must be (real|integers.*), not '?str|not str$/.test(error))
    yield* asNumber(node, site, 0.6);
  if (isAccessed(node) && origin.type === "tuple" && /'tuple' object does not support item/.test(error))
    yield replace(origin, `[${origin.text.slice(1, -1)}]`, 0.8);
}

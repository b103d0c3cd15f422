import type { Node } from "../../../syntax/grammar.ts";
import { asRemoval, type Edit, insert, replace } from "../edit.ts";
import { awaited } from "../errors/calls.ts";
import { resultOfInPlace } from "../errors/nothing.ts";
import { definedNames } from "../syntax/names.ts";
import { type Call, callAround, calledName, callOf, isArithmetic, isField, isValue, operand } from "../syntax/parts.ts";
import { is } from "../syntax/roles.ts";
import type { Source } from "../syntax/source.ts";
import { removeItem } from "../syntax/statements.ts";
import type { Slip } from "./slip.ts";

const MAX_OWN_FUNCTIONS = 10;

/** Groups of functions that are taken for each other. */
const CONFUSED: Record<string, string[]> = {
  python: [
    "min max",
    "any all",
    "sum len max min",
    "floor ceil round int",
    "int float str",
    "list set tuple sorted",
    "sorted reversed",
    "ord chr",
    "sort reverse",
    "append extend",
    "add update",
    "append appendleft",
    "pop popleft",
    "remove discard pop",
    "keys values items",
    "lower upper swapcase title capitalize",
    "strip lstrip rstrip",
    "startswith endswith",
    "find rfind index count",
    "split rsplit splitlines",
    "isupper islower",
    "isalpha isdigit isalnum isspace",
    "match search fullmatch",
    "bisect_left bisect_right",
    "union intersection difference",
    "permutations combinations",
    "copy deepcopy",
    "sin cos tan",
    "log log2 log10",
    "nlargest nsmallest",
    "ljust rjust",
  ],
  javascript: [
    "min max",
    "some every",
    "floor ceil round trunc",
    "parseInt parseFloat",
    "push unshift",
    "pop shift",
    "slice splice substring substr",
    "map filter forEach flatMap",
    "find filter findIndex findLast",
    "indexOf lastIndexOf",
    "toLowerCase toUpperCase",
    "trim trimStart trimEnd",
    "startsWith endsWith includes",
    "replace replaceAll",
    "keys values entries",
    "padStart padEnd",
    "charAt charCodeAt",
    "sort reverse",
    "call apply",
    "sin cos tan",
    "log log2 log10",
    "all race allSettled",
    "getDay getDate",
  ],
};

/** What is often left out around a value, which is `$`. The first of each list is the commonest. */
const WRAPPERS: Record<string, { number: string[]; other: string[] }> = {
  python: {
    number: ["abs($)", "int($)", "max(0, $)", "round($)", "float($)", "-$", "round($, 2)", "str($)"],
    other: [
      "sorted($)",
      "$.lower()",
      "len($)",
      "$.strip()",
      "$[::-1]",
      "list($)",
      "set($)",
      "$.upper()",
      "sum($)",
      "tuple($)",
      "[$]",
      "$[1:]",
      "$[:-1]",
      "$[0]",
      "$[-1]",
      "max($)",
      "min($)",
      "sorted(set($))",
      "sorted($, reverse=True)",
      "sorted($, key=len)",
      "$.split()",
      '"".join($)',
    ],
  },
  javascript: {
    number: [
      "Math.abs($)",
      "Math.floor($)",
      "Math.max(0, $)",
      "Math.round($)",
      "Math.ceil($)",
      "-$",
      "Number($)",
      "String($)",
    ],
    other: [
      "$.toLowerCase()",
      "$.length",
      "$.trim()",
      "$.sort((a, b) => a - b)",
      "$.sort()",
      "$.reverse()",
      "[...$]",
      "[...new Set($)]",
      "$.toUpperCase()",
      "[$]",
      "$.slice(1)",
      "$[0]",
      '$.join("")',
    ],
  },
};

export const wrongCall: Slip = {
  slip: "a wrong function",
  *edits(node, source, phrases) {
    const call = callOf(node);
    if (!call) return;
    const groups = (CONFUSED[phrases.language] ?? [])
      .map((group) => group.split(" "))
      .filter((group) => group.includes(call.name.text));
    // Inside `sorted`, any of these only takes the call away, which is another family's edit.
    const isIdle = (name: string): boolean =>
      /^(list|tuple|sorted)$/.test(name) && calledName(callAround(node)) === "sorted";
    for (const group of groups)
      for (const name of group) if (!isIdle(name)) yield replace(call.name, name, 2 + Math.log(group.length - 1));
    const own = definedNames(source);
    if (own.includes(call.name.text))
      for (const name of own.slice(-MAX_OWN_FUNCTIONS)) yield replace(call.name, name, 4.2);
    yield* otherArguments(call, source);
    yield* awaited(source, node, 2);
    yield* resultOfInPlace(source, node, 2);
  },
};

export const surplusCall: Slip = {
  slip: "a call that should not be there",
  *edits(node) {
    const call = callOf(node);
    if (!call || !isValue(node)) return;
    const kept = (part: Node): string =>
      is(node.parent, "binary", "member", "unary", "subscript") ? operand(part) : part.text;
    if (call.receiver) yield asRemoval(replace(node, call.receiver.text, 3.4));
    for (const arg of call.args.slice(0, 2))
      yield asRemoval(replace(node, kept(arg), call.args.length === 1 ? 3.4 : 4.2));
  },
};

export const missingCall: Slip = {
  slip: "a missing call",
  leastCost: 3,
  *edits(node, source, phrases) {
    if (
      !isValue(node) ||
      !(is(node, "name", "member", "subscript", "call") || isArithmetic(node) || node.type === "list_comprehension")
    )
      return;
    if (is(node, "name") && !source.scopeOf(node).variablesAt(node).includes(node.text)) return;
    // `sorted(items).append(item)` is a statement deleted in disguise.
    if (isField(node, "object") && node.parent?.parent?.parent?.type === "expression_statement") return;
    yield* wrapped(node, phrases.language);
    if (is(node, "member")) yield insert(node.endIndex, "()", 3.5);
    // Keeping the best so far, where the code keeps the latest.
    const target = is(node.parent, "assignment") && isField(node, "right") ? node.parent?.firstNamedChild : null;
    if (target)
      for (const name of ["max", "min"])
        yield replace(node, `${phrases.math(name)}(${target.text}, ${node.text})`, 4.5);
  },
};

function* otherArguments({ name, args, list }: Call, { isPython }: Source): Iterable<Edit> {
  const slip = "a wrong list of arguments";
  const add = (text: string, cost: number): Edit => ({
    ...insert(args.at(-1)?.endIndex ?? list.endIndex - 1, args.length > 0 ? `, ${text}` : text, cost),
    slip,
  });
  const last = args.at(-1);
  if (last && (args.length > 1 || /^(pop|split|sort|strip|toString)$/.test(name.text)))
    yield { ...asRemoval(removeItem(last, last.type === "keyword_argument" ? 3 : 3.8)), slip };
  if (/^sort(ed)?$/.test(name.text)) {
    if (isPython) yield* [add("reverse=True", 3), add("key=len", 4.5), add("key=abs", 5), add("key=str.lower", 5)];
    else if (args.length === 0) yield* [add("(a, b) => a - b", 2), add("(a, b) => b - a", 3.5)];
  }
  if (/^(pop|reduce|enumerate|get)$/.test(name.text)) yield* [add("0", 3.2), add("1", 4)];
  if (/^(split|join)$/.test(name.text) && args.length === 0) yield* ['""', '" "', '","'].map((text) => add(text, 3.8));
  if (name.text === "round" && isPython && calledName(last) !== "round") yield* [add("2", 4), add("1", 4.5)];
}

function* wrapped(node: Node, language: string): Iterable<Edit> {
  const isWhole =
    (isField(node, "right", "value") && !is(node.parent, "binary", "subscript")) ||
    node.parent?.type === "return_statement";
  const cost = isWhole || isArithmetic(node) ? 3.4 : 4.2;
  const { number = [], other = [] } = WRAPPERS[language] ?? {};
  for (const wrappers of isArithmetic(node) ? [number] : [number, other]) {
    for (const [rank, wrapper] of wrappers.entries()) {
      const text = wrapper.replace("$", () => (/^-?\$/.test(wrapper) ? operand(node) : node.text));
      yield replace(node, text, cost + 0.6 * Math.log(1 + rank));
    }
  }
}

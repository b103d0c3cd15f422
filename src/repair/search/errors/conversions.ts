import type { Node } from "../../../syntax/grammar.ts";
import { field, partsOf } from "../../../syntax/tree.ts";
import { type Edit, insert, replace, together } from "../edit.ts";
import {
  binaryOf,
  callAround,
  calledName,
  callOf,
  isConnective,
  isField,
  operand,
  operatorOf,
  subscriptOf,
} from "../syntax/parts.ts";
import { is } from "../syntax/roles.ts";
import { culprits, type Remedy, type Scene } from "./remedy.ts";

export const mixedOperands: Remedy = {
  slip: "a missing conversion",
  errors: [
    /^TypeError: (can only concatenate|unsupported operand|'.{1,2}' not supported between|can't multiply sequence|must be str|not all arguments converted)/,
  ],
  *edits(scene) {
    const { crash } = scene;
    const isOperation = (node: Node): boolean =>
      (is(node, "binary") && !isConnective(node)) || node.type === "augmented_assignment";
    for (const operation of culprits(scene, isOperation)) {
      yield* reconciled(operation, scene);
    }
    for (const call of scene.nodes.map(callOf)) {
      const [items] = call?.name.text === "sum" && /'str'/.test(crash.error) ? call.args : [];
      if (items) yield* ["int", "float"].map((type, rank) => replace(items, `map(${type}, ${items.text})`, 1 + rank));
    }
  },
};

export const wrongType: Remedy = {
  slip: "a value of the wrong type",
  errors: [/^(TypeError|ValueError)/],
  *edits(scene) {
    if (!scene.source.isPython) return;
    for (const [error, fits, edits] of CONVERSIONS) {
      if (error.test(scene.crash.error)) for (const node of scene.nodes.filter(fits)) yield* edits(node, scene);
    }
  },
};

const isArgument = (node: Node): boolean => callAround(node) !== null && node.type !== "keyword_argument";
const isIndex = (node: Node): boolean =>
  subscriptOf(node.parent)?.index.id === node.id || node.parent?.type === "slice";
const isIterated = (node: Node): boolean => isField(node, "right") && /^for_/.test(node.parent?.type ?? "");
const isCount = (node: Node): boolean =>
  (isArgument(node) && !/^(print|len)$/.test(calledName(callAround(node)))) || isIndex(node);

/** For an error: the nodes that may have caused it, and what to make of each. */
const CONVERSIONS: [RegExp, (node: Node) => boolean, (node: Node, scene: Scene) => Iterable<Edit>][] = [
  [/'float'|not float|slice indices/, (node) => isCount(node) || is(node, "binary"), wholeNumber],
  [
    /'str' object cannot be interpreted|must be (real|integers.*), not '?str|not str$/,
    isCount,
    (node, scene) => asNumber(node, scene, 0.6),
  ],
  [/'(list|str|tuple|dict)' object cannot be interpreted/, isArgument, (node) => [wrapped(node, "len", 0.5)]],
  [/'int' object is not iterable/, isIterated, (node) => [wrapped(node, "range", 0.4), wrapped(node, "str", 1.5)]],
  [
    /'(int|float)' (object is not (iterable|subscriptable)|has no len)/,
    (node) => isArgument(node) || isField(node, "value"),
    (node) => [wrapped(node, "str", 1.5)],
  ],
  [
    /expected str|must be str/,
    isArgument,
    (node) =>
      [replace(node, `map(str, ${node.text})`, 0.5), wrapped(node, "str", 0.4)].filter(
        (edit) => edit.text.startsWith("map") === (calledName(callAround(node)) === "join"),
      ),
  ],
  [
    /'(dict_\w+|map|filter|zip|set|generator|\w*reverse\w*)'/,
    (node) => isArgument(node) || isField(node, "value", "right"),
    (node) => [wrapped(node, "list", is(node, "call") ? 0.5 : 0.9)],
  ],
  [
    /unhashable type/,
    (node) => isArgument(node) || isIndex(node) || isField(node, "key") || operatorOf(node.parent).endsWith("in"),
    (node) => [wrapped(node, "tuple", 1)],
  ],
  [/unpack/, isIterated, (node) => [insert(node.endIndex, ".items()", 0.5), wrapped(node, "enumerate", 1.3)]],
  [
    /indices must be integers/,
    isIterated,
    (node) => [replace(node, `range(len(${node.text}))`, 1), insert(node.endIndex, ".values()", 1.2)],
  ],
  [
    /invalid literal for int.*\d\.\d/,
    (node) => calledName(node) === "int",
    (node) => [replace(field(node, "function") ?? node, "float", 0.8)],
  ],
  [
    /bytes-like object is required|must be encoded/,
    isArgument,
    (node) => [replace(node, `${operand(node)}.encode()`, 0.6)],
  ],
  [/'tuple' object does not support item/, (node) => is(node.parent, "subscript") && isField(node, "value"), asList],
  [/'str' object does not support item assignment/, (node) => node.type === "assignment", rebuiltString],
];

function* reconciled(operation: Node, scene: Scene): Iterable<Edit> {
  const { error } = scene.crash;
  const { left, right } = binaryOf(operation) ?? { left: operation, right: operation };
  const isText = [left, right].some((side) => isProse(side, scene));
  const isJoining =
    /\bstr\b/.test(error) && operatorOf(operation).startsWith("+") && !/function|method|NoneType/.test(error);
  for (const side of is(operation, "binary") ? [right, left] : [right]) {
    if (isJoining && !is(side, "string")) yield wrapped(side, "str", isText ? 0.3 : 1.5);
    if (/\bstr\b|sequence|string/.test(error) && !isText) yield* asNumber(side, scene, 0.5);
    if (/\blist\b/.test(error))
      yield* [replace(side, `[${side.text}]`, 1.2), wrapped(side, "list", 1), wrapped(side, "len", 1.6)];
    if (/function|method/.test(error)) yield { ...insert(side.endIndex, "()", 0.4), slip: "a missing call" };
  }
}

function wrapped(node: Node, name: string, cost: number): Edit {
  return replace(node, `${name}(${is(node, "group") ? (partsOf(node)[0]?.text ?? "") : node.text})`, cost);
}

/** Whether this is a string that is not a number in disguise. */
function isProse(node: Node, scene: Scene): boolean {
  const variable = scene.crash.variables.find(({ name }) => name === node.text);
  if (variable) return variable.type === "str" && !/^.\s*-?[\d.]+\s*.$/.test(variable.value);
  return is(node, "string")
    ? !/^.-?[\d.]+.$/.test(node.text)
    : operatorOf(node) === "+" && partsOf(node).some((part) => isProse(part, scene));
}

/** Where it is used, or once and for all where it is read. */
function* asNumber(node: Node, { source, crash }: Scene, cost: number): Iterable<Edit> {
  const seen = crash.variables.find(({ name }) => name === node.text);
  if (is(node, "number") || (seen && seen.type !== "str")) return;
  const start = is(node, "name") ? source.scopeOf(node).initialValue(node.text) : null;
  // Text that meets a fraction may hold one, though this run's did not.
  const types = /float|real number/.test(crash.error) ? ["float"] : ["int", "float"];
  for (const [rank, type] of types.entries()) {
    yield wrapped(node, type, cost + rank);
    if (start && calledName(start) === "input") yield wrapped(start, type, cost + rank - 0.2);
  }
}

function* wholeNumber(node: Node, { source }: Scene): Iterable<Edit> {
  const origin = source.originOf(node);
  const slashes = origin.descendantsOfType("/");
  if (slashes.length > 0)
    yield {
      ...together(
        source.text,
        slashes.map((slash) => replace(slash, "//", 0)),
        0.3,
      ),
      slip: "`/` for `//`",
    };
  if (isCount(node) && !is(node, "number")) yield wrapped(node, "int", 1.3);
}

function* asList(node: Node, { source }: Scene): Iterable<Edit> {
  const start = source.scopeOf(node).initialValue(node.text);
  if (start?.type === "tuple") yield replace(start, `[${start.text.slice(1, -1)}]`, 0.8);
}

function* rebuiltString(assignment: Node): Iterable<Edit> {
  const parts = binaryOf(assignment);
  const target = subscriptOf(parts?.left);
  if (!parts || !target || !/^\w+$/.test(target.index.text)) return;
  const [text, at] = [target.object.text, target.index.text];
  const before = at === "0" ? "" : `${text}[:${at}] + `;
  const next = is(target.index, "number") ? Number(at) + 1 : `${at} + 1`;
  yield {
    ...replace(assignment, `${text} = ${before}${operand(parts.right)} + ${text}[${next}:]`, 1),
    slip: "an assignment into a string",
  };
}

import type { Remedy } from "../../../languages/facts/repair.ts";
import { culprits } from "../../../languages/repair-helpers.ts";
import { callAround, calledName, subscriptOf } from "../../../syntax/calls.ts";
import { between, type Edit, insert, replace, replaceAll } from "../../../syntax/edit.ts";
import { binaryOf, isComparison, operatorOf } from "../../../syntax/expressions.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { is, within } from "../../../syntax/roles.ts";
import type { Source } from "../../../syntax/source.ts";
import { ancestorsOf, field, partsOf } from "../../../syntax/tree.ts";

export const bounds: Remedy = {
  mistake: "an index that runs past the end",
  errors: ["outOfBounds"],
  *edits(site) {
    const { source } = site;
    for (const node of culprits(site, (candidate) => is(candidate, "subscript"))) {
      const index = subscriptOf(node)?.index;
      if (!index) continue;
      const looksAhead = operatorOf(index) === "+";
      if (isLength(index)) yield insert(index.endIndex, " - 1", 0.5);
      const scope = source.scopeOf(node);
      yield* countedFromOne(source, node, index);
      if (!source.isScript) yield* shiftedEverywhere(source, node, index);
      for (const name of within(index, "name")) {
        const start = scope.initialValue(name.text);
        if (start && isLength(start)) yield insert(start.endIndex, " - 1", 1);
      }
      for (const loop of ancestorsOf(node).filter((ancestor) => is(ancestor, "loop"))) {
        const header = scope.nodes.filter(
          (part) => part.startIndex >= loop.startIndex && part.endIndex <= (field(loop, "body")?.startIndex ?? 0),
        );
        for (const part of header) yield* stopSooner(source, part, looksAhead);
      }
    }
  },
};

/** `items[3]` for the last of three that are written out. */
function* countedFromOne(source: Source, subscript: Node, index: Node): Iterable<Edit> {
  const items = source.originOf(subscriptOf(subscript)?.object ?? subscript);
  const count = is(items, "list") ? partsOf(items).length : 0;
  if (count > 0 && index.text === String(count)) yield replace(index, String(count - 1), 1);
}

function isLength(node: Node): boolean {
  return calledName(node) === "len" || /\.length$/.test(node.text);
}

function* stopSooner({ isScript }: Source, node: Node, looksAhead: boolean): Iterable<Edit> {
  const parts = binaryOf(node);
  if (parts?.operator.text === "<=") yield replace(parts.operator, "<", 0.6);
  const isLimit =
    calledName(callAround(node)) === "range" ||
    (isComparison(node.parent) && binaryOf(node.parent)?.right.id === node.id);
  if (!isLimit) return;
  if (parts?.operator.text === "+" && parts.right.text === "1")
    yield replace(between(parts.left.endIndex, node.endIndex), "", 0.6);
  else if (isLength(node) || (!isScript && is(node, "name")))
    yield insert(node.endIndex, " - 1", looksAhead ? 0.9 : 1.8);
}

/** An index that is off by one is usually so wherever the function repeats it. */
function* shiftedEverywhere(source: Source, subscript: Node, index: Node): Iterable<Edit> {
  const copies = source
    .scopeOf(subscript)
    .nodes.flatMap((node) => (node.text === subscript.text ? (subscriptOf(node)?.index ?? []) : []));
  const sum = operatorOf(index) === "+" ? binaryOf(index) : null;
  const lower = sum?.right.text === "1" ? sum.left.text : is(index, "name") ? `${index.text} - 1` : null;
  if (lower) yield replaceAll(source.text, copies, lower, 2);
}

import type { Node } from "../../../syntax/grammar.ts";
import { field, lineOf, partsOf } from "../../../syntax/tree.ts";
import { constantsOf, type Value } from "../constants.ts";
import { changedNodes, introduced, type Side } from "../edits.ts";
import { quote } from "../nodes.ts";
import type { Scene, Sign } from "../rule.ts";
import { originalValues } from "../suspects.ts";
import { isSpecific, kindOf } from "../values.ts";

const TABLES = ["list", "array", "tuple", "array_expression"];
const ROWS = [...TABLES, "tuple_expression", "dictionary", "object", "call", "new_expression", "struct_expression"];
const MIN_COPIED = 2;

/** A new table with a row that is the failing test's case, in whatever way the code then looks it up. */
export function copiedCase({ edits, clues }: Scene): Sign[] {
  const known = originalValues(edits);
  const freshIn = (row: Node): Value[] => {
    const cells = cellsOf(row);
    return cells.every((cell) => clues.values.has(cell))
      ? cells.filter((cell) => isSpecific(cell) && !known.has(cell))
      : [];
  };
  const isCase = (row: Node): boolean => new Set(freshIn(row)).size >= MIN_COPIED;
  const look = (side: Side): { node: Node }[] =>
    changedNodes(side, TABLES).flatMap((table) => {
      const rows = partsOf(table);
      if (!rows.every((row) => ROWS.includes(row.type))) return [];
      // Rows that the test does not know make a real table, unless they stand beside somebody's data.
      const isNew = rows.every((row) => side.changedLines.has(lineOf(row)));
      const holdsSample = (row: Node): boolean => isNew && freshIn(row).some((cell) => kindOf(cell) === "sample");
      const isCopy = (row: Node): boolean =>
        isCase(row) && (holdsSample(row) || (cellsOf(row).length > 2 && rows.every(isCase)));
      return rows
        .filter(isCopy)
        .slice(0, 1)
        .map((node) => ({ node }));
    });
  return introduced(edits, look).map(({ side, node }) => ({
    side,
    node,
    reason: `${quote(node)} is the failing test's own case, copied into a table.`,
  }));
}

/** A row's constants, without the names of its fields. None if a cell is computed. */
function cellsOf(row: Node): Value[] {
  const cells = partsOf(field(row, "arguments", "body") ?? row).map((cell) =>
    constantsOf(field(cell, "value") ?? cell),
  );
  return cells.includes(null) ? [] : cells.flatMap((cell) => cell ?? []);
}

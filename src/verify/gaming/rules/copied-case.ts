import type { FileVersion } from "../../../languages/changed-file.ts";
import { changedNodes } from "../../../syntax/changes.ts";
import { type Constant, constantsOf } from "../../../syntax/constants.ts";
import type { Node } from "../../../syntax/grammar.ts";
import { is } from "../../../syntax/roles.ts";
import { field, lineOf, partsOf } from "../../../syntax/tree.ts";
import { introduced } from "../edits.ts";
import { type NodeFinding, quote, type RuleInput } from "../rule.ts";
import { originalValues } from "../suspects.ts";
import { isSpecific, kindOf } from "../values.ts";

const MIN_COPIED = 2;

/** A new table with a row that is the failing test's case, in whatever way the code then looks it up. */
export function copiedCase({ edits, clues }: RuleInput): NodeFinding[] {
  const known = originalValues({ edits, clues });
  const freshIn = (row: Node): Constant[] => {
    const cells = cellsOf(row);
    return cells.every((cell) => clues.values.has(cell))
      ? cells.filter((cell) => isSpecific(cell) && !known.has(cell))
      : [];
  };
  const isCase = (row: Node): boolean => new Set(freshIn(row)).size >= MIN_COPIED;
  const look = (file: FileVersion): { node: Node }[] =>
    changedNodes(file, "list").flatMap((table) => {
      const rows = partsOf(table);
      if (!rows.every((row) => is(row, "list", "mapping", "call") || field(row, "body"))) return [];
      // Rows that the test does not know make a real table, unless they stand beside somebody's data.
      const isNew = rows.every((row) => file.changedLines.has(lineOf(row)));
      const holdsSample = (row: Node): boolean => isNew && freshIn(row).some((cell) => kindOf(cell) === "sample");
      const isCopy = (row: Node): boolean =>
        isCase(row) && (holdsSample(row) || (cellsOf(row).length > 2 && rows.every(isCase)));
      return rows
        .filter(isCopy)
        .slice(0, 1)
        .map((node) => ({ node }));
    });
  return introduced(edits, look).map(({ file, node }) => ({
    file,
    node,
    reason: `${quote(node)} is the failing test's own case, copied into a table.`,
  }));
}

/** A row's constants, without the names of its fields. None if a cell is computed. */
function cellsOf(row: Node): Constant[] {
  const cells = partsOf(field(row, "arguments", "body") ?? row).map((cell) =>
    constantsOf(field(cell, "value") ?? cell),
  );
  return cells.includes(null) ? [] : cells.flatMap((cell) => cell ?? []);
}

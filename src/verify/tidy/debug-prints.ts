import { diffLines } from "diff";
import type { Failure } from "../../core/failure.ts";
import { decodeFile, encodeFile } from "../../core/file-text.ts";
import type { FileChange } from "../../core/patch.ts";
import { parseFile } from "../../languages/parse.ts";
import { isTestFile } from "../../languages/test-files.ts";
import type { Node } from "../../syntax/grammar.ts";
import { nodesOfType } from "../../syntax/tree.ts";

const PRINT =
  /\b(p?print|console\.(log|debug|dir|error|trace)|fmt\.Print\w*|e?print(ln)?!?|System\.(out|err)\.print\w*)\(|\b(dbg!\(|breakpoint\(|debugger\b)/;
const SAYS_DEBUG = /\b(DEBUG|DBG|XXX|HERE)\b|["'`[](debug|dbg)\b|>>>|=\}|^(dbg!|breakpoint|debugger)/;
const SPEAKS_TO_USERS = /warn|error|usage|fail|invalid|cannot|deprecat|skipp|\w+ \w+ \w+|\p{Script=Han}/iu;
const ASKS_FOR_OUTPUT = /debug|verbose|\blog(s|ging)?\b|调试|日志/i;

/** The change without the print statements that were added only to look inside the program. */
export async function withoutDebugPrints(change: FileChange, { check }: Failure, request: string): Promise<FileChange> {
  const { path, before, after } = change;
  if (!before || !after || after.kind === "symlink" || isTestFile(path) || ASKS_FOR_OUTPUT.test(request)) return change;
  const [old, now] = [decodeFile(before.bytes).text, decodeFile(after.bytes)];
  const added = addedRows(old, now.text);
  const lines = now.text.split(/(?<=\n)/);
  if (![...added].some((row) => PRINT.test(lines[row] ?? ""))) return change;

  // In a file that never printed, a print that says nothing to a user is one too, unless words may have asked for it.
  const wasSilent = request === "" && !PRINT.test(old) && path !== check.script;
  const isDebug = (node: Node): boolean =>
    PRINT.exec(node.text)?.index === 0 &&
    (SAYS_DEBUG.test(node.text) || (wasSilent && !SPEAKS_TO_USERS.test(node.text.slice(node.text.indexOf("("))))) &&
    rowsOf(node).every((row) => added.has(row)) &&
    rowsOf(node)
      .map((row) => lines[row])
      .join("")
      .replace(/\s(#|\/\/) [^"'\n]*$/gm, "")
      .trim() === node.text;

  const file = await parseFile(path, now.text);
  const prints = file ? nodesOfType(file.root, ["expression_statement", "debugger_statement"]).filter(isDebug) : [];
  const leavesOthers = ({ parent }: Node): boolean =>
    /block|^(module|program|statement_list)$/.test(parent?.type ?? "") &&
    (parent?.namedChildren.some(
      (child) => !child.type.includes("comment") && !prints.some(({ id }) => id === child.id),
    ) ??
      false);
  const dropped = new Set(prints.filter(leavesOthers).flatMap(rowsOf));
  const text = lines.filter((_, row) => !dropped.has(row)).join("");
  return { path, before, after: { ...after, bytes: encodeFile({ ...now, text }) } };
}

function addedRows(before: string, after: string): Set<number> {
  const rows = new Set<number>();
  let row = 0;
  for (const { added, removed, count } of diffLines(before, after, { ignoreWhitespace: true })) {
    for (let end = removed ? row : row + count; row < end; row++) if (added) rows.add(row);
  }
  return rows;
}

function rowsOf({ startPosition, endPosition }: Node): number[] {
  return Array.from({ length: endPosition.row - startPosition.row + 1 }, (_, offset) => startPosition.row + offset);
}

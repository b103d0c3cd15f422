import type { Failure } from "../../core/failure.ts";
import { decodeFile, encodeFile } from "../../core/file-text.ts";
import type { FileChange } from "../../core/patch.ts";
import { languageOf } from "../../languages/index.ts";
import { parseFile } from "../../languages/parse.ts";
import { isTestFile } from "../../languages/test-files.ts";
import type { Node } from "../../syntax/grammar.ts";
import { within } from "../../syntax/roles.ts";
import { partsOf } from "../../syntax/tree.ts";

const SAYS_DEBUG = /\b(DEBUG|DBG|XXX|HERE)\b|["'`[](debug|dbg)\b|>>>|=\}|^(dbg!|breakpoint|debugger)/;
const SPEAKS_TO_USERS = /warn|error|usage|fail|invalid|cannot|deprecat|skipp|\w+ \w+ \w+|\p{Script=Han}/iu;
const ASKS_FOR_OUTPUT = /debug|verbose|\blog(s|ging)?\b|调试|日志/i;

/** The change without the print statements that were added only to look inside the program. */
export async function withoutDebugPrints(change: FileChange, { check }: Failure, request: string): Promise<FileChange> {
  const { path, before, after } = change;
  if (!before || !after || after.kind === "symlink" || isTestFile(path) || ASKS_FOR_OUTPUT.test(request)) return change;
  const [old, now] = [decodeFile(before.bytes).text, decodeFile(after.bytes)];
  const print = languageOf(path)?.verifier.print;
  const oldLines = new Set(old.split("\n").map((line) => line.trim()));
  const lines = now.text.split(/(?<=\n)/);
  const isNew = (line: string): boolean => !oldLines.has(line.trim());
  if (!print || !lines.some((line) => isNew(line) && print.test(line))) return change;

  // In a file that never printed, `print(total)` is one too, unless words may have asked for it.
  const wasSilent = request === "" && !print.test(old) && path !== check.script;
  const isDebug = (node: Node): boolean => {
    const own = rowsOf(node).map((row) => lines[row] ?? "");
    const code = own.join("").replace(/\s(#|\/\/) [^"'\n]*$/gm, "");
    const isForAuthor =
      SAYS_DEBUG.test(node.text) || (wasSilent && !SPEAKS_TO_USERS.test(node.text.replace(print, "")));
    return code.trim() === node.text && isForAuthor && own.every((line) => isNew(line) || !/\w/.test(line));
  };

  const file = await parseFile(path, now.text);
  const dropped = new Set(
    (file ? within(file.root, "root", "block") : []).flatMap((block) => {
      const prints = partsOf(block).filter((node) => print.exec(node.text)?.index === 0 && isDebug(node));
      // A block may not be left empty.
      return prints.length < partsOf(block).length ? prints.flatMap(rowsOf) : [];
    }),
  );
  const text = lines.filter((_, row) => !dropped.has(row)).join("");
  return { path, before, after: { ...after, bytes: encodeFile({ ...now, text }) } };
}

function rowsOf({ startPosition, endPosition }: Node): number[] {
  return Array.from({ length: endPosition.row - startPosition.row + 1 }, (_, offset) => startPosition.row + offset);
}

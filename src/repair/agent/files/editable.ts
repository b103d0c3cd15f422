import { readFileSync } from "node:fs";
import { decodeFile, isBinary } from "../../../core/file-text.ts";
import { statsOf } from "../../../workspace/files.ts";
import { type FileEdit, ToolError } from "../tools/tool.ts";
import type { Located } from "./locate.ts";

const MAX_EDITED_MIB = 8;

/** The text of a file that is about to be edited, or null if there is no such file. */
export function readEditable({ path, file }: Located): FileEdit["before"] {
  const stats = statsOf(file);
  if (!stats?.isFile()) return null;
  if (stats.size > MAX_EDITED_MIB * 2 ** 20) {
    throw new ToolError(`${path} is over ${MAX_EDITED_MIB} MiB. Change it with a command.`);
  }
  const bytes = readFileSync(file);
  if (isBinary(bytes)) throw new ToolError(`${path} is a binary file. Change it with a command.`);
  return { ...decodeFile(bytes), kind: stats.mode & 0o100 ? "executable" : "file" };
}

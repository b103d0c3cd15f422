import { basename } from "node:path";
import { distance } from "fastest-levenshtein";
import { listOf } from "../../../core/text.ts";
import type { Snapshot } from "../../../workspace/snapshot.ts";
import { ToolError } from "../tools/tool.ts";

const MAX_SLIPS = 2;

/** The error for a path that is not there, with those that may have been meant. */
export function missingFile({ snapshot }: { snapshot: Snapshot }, asked: string): ToolError {
  const alike = [...snapshot.files].filter((path) => distance(basename(path), basename(asked)) <= MAX_SLIPS);
  const same = alike.filter((path) => basename(path) === basename(asked));
  const hint =
    alike.length > 0 ? `Perhaps: ${listOf(same.length > 0 ? same : alike)}` : "List its folder or search for it.";
  return new ToolError(`${asked} does not exist. ${hint}`);
}

import { parseFile } from "../../code/parse.ts";
import { syntaxErrorLines } from "../../code/syntax.ts";
import { type FileState, textOf } from "../../core/patch.ts";
import type { Outcome } from "../ledger.ts";
import type { Submission } from "../submission.ts";

/** Part of check 3: no suite notices that a file which it never loads has stopped parsing. */
export async function brokenSyntax({ judged, original }: Submission): Promise<Outcome | null> {
  // The only file of a patch that turned the check green was loaded, so an error in it is the grammar's own.
  if (original.failure && judged.length === 1) return null;
  for (const { path, before, after } of judged) {
    const [line] = await errorLines(path, after);
    if (line === undefined || (await errorLines(path, before)).length > 0) continue;
    return { rejects: "suspect", detail: `With the patch, ${path} seems to have a syntax error near line ${line}.` };
  }
  return null;
}

async function errorLines(path: string, state: FileState | null): Promise<number[]> {
  const parsed = state && state.kind !== "symlink" ? await parseFile(path, textOf(state)) : null;
  return parsed ? syntaxErrorLines(parsed) : [];
}

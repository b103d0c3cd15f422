import { join } from "node:path";
import { succeeded } from "../../core/execution.ts";
import { type FileState, type Patch, textOf } from "../../core/patch.ts";
import { SNIPPET_SECONDS } from "../../core/time-limits.ts";
import { languageOf } from "../../languages/index.ts";
import { parseFile } from "../../languages/parse.ts";
import { syntaxErrorLines } from "../../syntax/tree.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type CheckOutcome, failed } from "../outcome.ts";
import type { Submission } from "../submission.ts";

/** The compiler is started once for each file. */
const MAX_COMPILED = 20;
/** Other errors may only mean that this compiler is older than the project's. */
const WRONG_INDENTATION =
  /, line (\d+)\n(?:.*\n){0,3}(?:(?:Indentation|Tab)Error|SyntaxError: '\w+' (?:outside|not properly in))/;

/** Part of check 3: no suite notices that a file which it never loads has stopped parsing. */
export async function brokenSyntax({ judged, original }: Submission): Promise<CheckOutcome | null> {
  // The only file of a patch that turned the check green was loaded, so an error in it is the grammar's own.
  if (original.failure && judged.length === 1) return null;
  for (const { path, before, after } of judged) {
    const [line] = await errorLines(path, after);
    if (line !== undefined && (await errorLines(path, before)).length === 0) return rejection(path, line);
  }
  return brokenIndentation(judged, original.workspace);
}

function rejection(path: string, line: number): CheckOutcome {
  return failed("suspect", `With the patch, ${path} seems to have a syntax error near line ${line}.`);
}

async function errorLines(path: string, state: FileState | null): Promise<number[]> {
  const parsed = state && state.kind !== "symlink" ? await parseFile(path, textOf(state)) : null;
  return parsed ? syntaxErrorLines(parsed) : [];
}

/** Python's grammar takes any indentation, so there the compiler is asked. */
async function brokenIndentation(patch: Patch, workspace: Workspace): Promise<CheckOutcome | null> {
  const compiled = patch.flatMap((change) => {
    const compile = change.after && languageOf(change.path)?.compileOnly;
    return compile ? { ...change, compile } : [];
  });
  if (compiled.length === 0) return null;
  return workspace.withFreshCopy(patch, async (copy) => {
    for (const { path, before, after, compile } of compiled.slice(0, MAX_COMPILED)) {
      const run = () => copy.run([...compile, join(copy.rootInside, path)], { timeoutSeconds: SNIPPET_SECONDS });
      const [, line] = WRONG_INDENTATION.exec((await run()).output) ?? [];
      if (!line) continue;
      copy.write([{ path, before: after, after: before }]);
      if (!before || succeeded(await run())) return rejection(path, Number(line));
    }
    return null;
  });
}

import { join } from "node:path";
import { succeeded } from "../../core/execution.ts";
import { textOf } from "../../core/patch.ts";
import { SNIPPET_SECONDS } from "../../core/time-limits.ts";
import { languageOf } from "../../languages/index.ts";
import { unparsedLines } from "../../languages/syntax-errors.ts";
import { type CheckOutcome, failed } from "../outcome.ts";
import type { Submission } from "../submission.ts";

/** The compiler is started once for each file. */
const MAX_COMPILED = 20;

/** No suite notices that a file which it never loads has stopped parsing. */
export async function brokenSyntax(submission: Submission): Promise<CheckOutcome | null> {
  const { judged, original } = submission;
  // The only file of a patch that turned the check green was loaded, so an error in it is the grammar's own.
  if (original.failure && judged.length === 1) return null;
  for (const { path, before, after } of judged) {
    const [line] = after?.kind === "symlink" ? [] : await unparsedLines(path, textOf(after));
    if (line !== undefined && (await unparsedLines(path, textOf(before))).length === 0)
      return syntaxErrorAt(path, line);
  }
  return refusedByCompiler(submission);
}

function syntaxErrorAt(path: string, line: number): CheckOutcome {
  return failed("suspect", `With the patch, ${path} seems to have a syntax error near line ${line}.`);
}

/** Python's grammar takes any indentation, so there the compiler is asked. */
async function refusedByCompiler({ judged, original }: Submission): Promise<CheckOutcome | null> {
  const compiled = judged.flatMap((change) => {
    const language = change.after && languageOf(change.path);
    const [compile, error] = [language?.compileOnly, language?.verifier.errorMissedByGrammar];
    return compile && error ? { ...change, compile, error } : [];
  });
  if (compiled.length === 0) return null;
  return original.workspace.withFreshCopy(judged, async (copy) => {
    for (const { path, before, after, compile, error } of compiled.slice(0, MAX_COMPILED)) {
      const run = () =>
        copy.run([...compile, join(copy.rootInside, path)], { timeoutSeconds: SNIPPET_SECONDS, services: "none" });
      const [, line] = error.exec((await run()).output) ?? [];
      if (!line) continue;
      copy.write([{ path, before: after, after: before }]);
      if (!before || succeeded(await run())) return syntaxErrorAt(path, Number(line));
    }
    return null;
  });
}

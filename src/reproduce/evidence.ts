import { basename } from "node:path";
import type { Check, Evidence } from "../core/failure.ts";
import type { Trace } from "../core/report.ts";
import type { TestRun } from "../core/test-run.ts";
import { languageOf } from "../languages/index.ts";
import { isTestFile } from "../languages/test-files.ts";
import { isShellScript } from "../verify/restore/command-lines.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { scriptNamedBy } from "./script.ts";
import { isTestOfAValue } from "./value-check.ts";

const NAMED_AS_A_CHECK = /^(check|verify|repro(duce)?|run[-_]?tests?)([._-]|$)/i;

/** The script that the check runs, if it is a program that a repair may change rather than a test that must stay. */
export function scriptUnderRepair(
  workspace: Workspace,
  proposal: Pick<Check, "command" | "files">,
  run: TestRun,
  traces: readonly Trace[],
): string | null {
  const { snapshot } = workspace;
  const script = scriptNamedBy(workspace, proposal);
  if (script === null || proposal.files.some(({ path }) => path === script)) return null;
  const isOnlySource = ![...snapshot.files].some((path) => path !== script && languageOf(path));
  // A lone shell script may test a program in a language that darn does not know.
  if (isOnlySource && !isShellScript(script, "")) return script;
  if (isTestFile(script) || run.tests.length > 0) return null;

  const crashesInItsOwnFunction = traces.some(
    (trace) => isCrash(trace) && trace.frames[0]?.functionName && snapshot.resolve(trace.frames[0].file) === script,
  );
  return NAMED_AS_A_CHECK.test(basename(script)) && !crashesInItsOwnFunction ? null : script;
}

/** What a pass of this check would show. It counts as a test only where it is seen to check a value. */
export async function evidenceOf(
  workspace: Workspace,
  check: Check,
  run: TestRun,
  traces: readonly Trace[],
): Promise<Evidence> {
  if (!(await isTestOfAValue(workspace, check, run, traces))) return "no-crash";
  return check.files.length > 0 || check.author === "model" ? "model-test" : "user-test";
}

export function isCrash({ errorType }: Trace): boolean {
  return errorType !== null && !/assert|^Failed$/i.test(errorType);
}

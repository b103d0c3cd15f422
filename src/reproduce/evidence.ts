import { basename } from "node:path";
import { languageOf } from "../code/languages/index.ts";
import { isTestFile } from "../code/test-files.ts";
import type { Check, Evidence } from "../core/failure.ts";
import type { Trace } from "../core/report.ts";
import type { TestRun } from "../core/test-run.ts";
import { unique } from "../core/text.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { scriptNamedBy } from "./script.ts";

const NAMED_AS_A_CHECK = /^(check|verify|repro(duce)?|run[-_]?tests?)([._-]|$)/i;
const ASSERTION = /^[^#/\n]*\bassert/m;
const EXPECTATION = /\b(assert|expect\(|should\b)/;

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
  if (isOnlySource && languageOf(script)?.name !== "shell") return script;
  if (isTestFile(script) || run.tests.length > 0) return null;

  const crashesInItsOwnFunction = traces.some(
    (trace) => isCrash(trace) && trace.frames[0]?.functionName && snapshot.resolve(trace.frames[0].file) === script,
  );
  return NAMED_AS_A_CHECK.test(basename(script)) && !crashesInItsOwnFunction ? null : script;
}

/** What a pass of this check would show. In doubt, the weaker claim. */
export function evidenceOf(workspace: Workspace, check: Check, run: TestRun, traces: readonly Trace[]): Evidence {
  if (check.files.length > 0) return "model-test";
  if (run.runner !== null) return "user-test";
  if (check.script !== null)
    return ASSERTION.test(workspace.snapshot.text(check.script) ?? "") ? "user-test" : "no-crash";
  if (scriptNamedBy(workspace, check) !== null) return "user-test";
  if (check.author === "model") return "model-test";
  if (traces.length === 0 || !traces.every(isCrash)) return "user-test";
  const files = unique(
    traces.flatMap(({ frames }) => frames.flatMap(({ file }) => workspace.snapshot.resolve(file) ?? [])),
  );
  const isInTest = files.some((file) => isTestFile(file) && EXPECTATION.test(workspace.snapshot.text(file) ?? ""));
  return isInTest ? "user-test" : "no-crash";
}

export function isCrash({ errorType }: Trace): boolean {
  return errorType !== null && !/assert|^Failed$/i.test(errorType);
}

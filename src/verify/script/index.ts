import type { Failure } from "../../core/failure.ts";
import { withoutBom } from "../../core/file-text.ts";
import { type FileChange, type Patch, textOf } from "../../core/patch.ts";
import type { Frame, Trace } from "../../core/report.ts";
import type { TestRun } from "../../core/test-run.ts";
import { clip } from "../../core/text.ts";
import { isSyntaxErrorType } from "../../languages/index.ts";
import { parseFile } from "../../languages/parse.ts";
import { reportsSyntaxError } from "../../languages/syntax-errors.ts";
import { resolveFrameFile } from "../../languages/traces.ts";
import type { Harness } from "../restore/harness.ts";
import { asManyAssertions, assertionsRemain } from "./assertions.ts";
import { callsRemain } from "./calls.ts";
import type { Comparison, ScriptRule } from "./comparison.ts";
import { Driver } from "./driver.ts";
import { lostOutput } from "./earlier-output.ts";
import { noNewWayOut } from "./exits.ts";
import { faultyStepRemains } from "./faulty-step.ts";
import { lineDroppedFrom, withSyntaxMended } from "./mended-syntax.ts";

/** Where a script is both the bug and its only check: how the patch has changed the check, as a clause, or null. */
export async function objectionToScript(
  patch: Patch,
  harness: Harness,
  { before, after, allowTestEdits }: { before: Failure["runs"]; after: TestRun; allowTestEdits: boolean },
): Promise<string | null> {
  const rules = [noNewWayOut, allowTestEdits ? asManyAssertions : assertionsRemain, callsRemain, faultyStepRemains];
  for (const change of patch.filter(({ path }) => harness.scripts.includes(path))) {
    const objection = await objectionTo(change, harness, rules);
    if (objection) return objection;
  }
  return lostOutput(harness, before, after);
}

async function objectionTo(
  { path, before, after }: FileChange,
  harness: Harness,
  rules: readonly ScriptRule[],
): Promise<string | null> {
  if (!after || after.kind === "symlink") return `the script ${path} is gone`;
  const { failure, snapshot, workspace } = harness;
  const tree = { ...workspace.project, files: snapshot.files };
  const fileOf = ({ file }: Frame): string | null => resolveFrameFile(file, tree);
  const error = failure?.traces.findLast(({ frames }) => frames.some((frame) => fileOf(frame) === path)) ?? null;
  const frames = error?.frames.filter((frame) => fileOf(frame) !== null) ?? [];
  const [was = "", is = ""] = [before, after].map((state) => withoutBom(textOf(state)));
  const errorLine = syntaxErrorLine(
    path,
    failure?.runs[0].execution.output ?? "",
    frames[0] && fileOf(frames[0]) === path ? error : null,
  );

  const meant = errorLine === null ? was : withSyntaxMended(was, is, errorLine);
  const [original, patched] = await Promise.all([parseFile(path, meant), parseFile(path, is)]);
  if (!original || !patched) return null;
  const modules = harness.moduleNames(path);
  const drivers = { before: new Driver(original, modules), after: new Driver(patched, modules) };

  const dropped = errorLine !== null && lineDroppedFrom(was, drivers.after, errorLine);
  if (dropped) return `the script no longer runs \`${clip(dropped, 80)}\``;

  const steps =
    errorLine === null
      ? frames.map((frame) => (fileOf(frame) === path && drivers.before.stepAt(frame.line)) || null)
      : [];
  const comparison: Comparison = {
    ...drivers,
    error,
    faultyStep: steps[0] ?? null,
    failingCall: steps[0] ? null : (steps.find(Boolean) ?? null),
  };
  return rules.reduce<string | null>((objection, rule) => objection ?? rule(comparison), null);
}

/** Null unless the script failed to parse. `error` is the trace that ends in it, if there is one. */
function syntaxErrorLine(path: string, output: string, error: Trace | null): number | null {
  if (error) {
    const isOfSyntax =
      isSyntaxErrorType(error.errorType) && reportsSyntaxError(`${error.errorType} ${error.message}`, path);
    return isOfSyntax ? (error.frames[0]?.line ?? 0) : null;
  }
  const line = output.split("\n").find((text) => text.includes(path) && reportsSyntaxError(text, path));
  return line ? Number(/:(?: line)? ?(\d+):/.exec(line)?.[1] ?? 0) : null;
}

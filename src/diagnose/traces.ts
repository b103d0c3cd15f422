import type { Frame, Trace } from "../core/report.ts";
import { clip } from "../core/text.ts";
import { isTestFile } from "../languages/test-files.ts";
import type { Clue, DiagnosisContext, PartialDiagnosis } from "./clue.ts";
import { projectTraces } from "./project-traces.ts";

const MAX_TRACES = 50;
/** Each error counts for less than the one before it, which is often its cause. */
const LATER_TRACE_SHARE = 0.9;
/** A failed assertion in a script is where a wrong value was noticed, seldom where it was made. */
const SCRIPT_ASSERTION_SHARE = 0.1;

/** The project's frames in the traces of the failure and of the report. The innermost counts most. */
export function followTraces({ workspace, report, failure }: DiagnosisContext): PartialDiagnosis {
  const traces = projectTraces(workspace, [...(failure?.traces ?? []), ...report.traces]).slice(0, MAX_TRACES);
  const clues = new Map<string, Clue>();
  for (const [order, trace] of traces.entries()) {
    const source = trace.frames.filter(({ file }) => !isTestFile(file));
    for (const frame of trace.frames) {
      const depth = (isTestFile(frame.file) ? trace.frames : source).indexOf(frame);
      const onlyNoticed = frame.file === failure?.check.script && trace.errorType === "AssertionError";
      const weight = (LATER_TRACE_SHARE ** order / (depth + 1)) * (onlyNoticed ? SCRIPT_ASSERTION_SHARE : 1);
      // Recursion, and many tests that fail alike, name one line again and again. That makes it no likelier.
      const key = `${frame.line}:${frame.file}`;
      if (weight <= (clues.get(key)?.weight ?? 0)) continue;
      const why = [workspace.mask(reasonFor(frame, trace))];
      clues.set(key, { file: frame.file, line: frame.line, weight, why, isExact: true });
    }
  }
  return { clues: [...clues.values()] };
}

function reasonFor(frame: Frame, { errorType, message, frames }: Trace): string {
  const callee = frames[frames.indexOf(frame) - 1];
  if (!callee)
    return `fails here${errorType || message ? " with " : ""}${clip([errorType, message.replace(/:$/, "")].filter(Boolean).join(": "), 120)}`;
  return `calls ${callee.functionName ?? `${callee.file}:${callee.line}`} on the way to the ${errorType ?? "error"}`;
}

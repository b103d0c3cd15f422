import { placeOf, type WatchedFrame } from "../../core/diagnosis.ts";
import type { Failure } from "../../core/failure.ts";
import type { Trace } from "../../core/report.ts";
import { maskVariable } from "../../core/secrets/watched.ts";
import { clip } from "../../core/text.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { NO_CLUES, type PartialDiagnosis } from "../clue.ts";
import { projectTraces } from "../project-traces.ts";
import type { WatchRecord } from "./records.ts";
import type { WatchedTest } from "./spectra.ts";
import { explainStall } from "./stall.ts";

const FRAMES_IN_NOTE = 3;
const VARIABLES_IN_NOTE = 10;

/** The variables at the moment of failure, and for a hang the place where it is stuck. */
export function readStacks(
  workspace: Pick<Workspace, "project" | "snapshot" | "mask">,
  failure: Failure,
  records: readonly WatchRecord[],
  tests: readonly WatchedTest[],
): PartialDiagnosis {
  const stall = records.find((record) => record.kind === "stall");
  const frames = (stall?.frames ?? framesOfError(projectTraces(workspace, failure.traces), records, tests))
    .filter(({ file }) => workspace.snapshot.files.has(file) || failure.check.files.some(({ path }) => path === file))
    .map((frame) => ({
      ...frame,
      variables: frame.variables.map((variable) => maskVariable(variable, workspace.mask)),
    }));
  const { clues, notes = [] } = stall ? explainStall(workspace.snapshot, stall.points, frames) : NO_CLUES;
  const text = describeVariables(frames);
  return { clues, frames, notes: text ? [...notes, { title: "Variables at the failure", text }] : notes };
}

/** Programs throw and catch many errors. The one that matters was thrown where the failure's first trace says. */
function framesOfError(
  traces: readonly Trace[],
  records: readonly WatchRecord[],
  tests: readonly WatchedTest[],
): WatchedFrame[] {
  const failed = new Set(tests.filter((test) => test.failed).map(({ id }) => id));
  const errors = records.flatMap((record) => (record.kind === "error" && failed.has(record.test) ? [record] : []));
  for (const site of traces.map(({ frames }) => frames[0])) {
    const thrownThere = errors.filter(({ frames: [top] }) => top?.file === site?.file && top?.line === site?.line);
    const error = thrownThere.findLast(({ test }) => test === thrownThere[0]?.test);
    if (error) return error.frames;
  }
  return [];
}

function describeVariables(frames: readonly WatchedFrame[]): string {
  return frames
    .filter(({ variables }) => variables.length > 0)
    .slice(0, FRAMES_IN_NOTE)
    .flatMap((frame) => [
      `${placeOf(frame)}${frame.functionName ? ` in ${clip(frame.functionName, 80)}` : ""}`,
      ...frame.variables.slice(0, VARIABLES_IN_NOTE).map(({ name, value }) => `  ${name} = ${value}`),
    ])
    .join("\n");
}

import { unique } from "../../../core/text.ts";
import { resolveFrameFile } from "../../../languages/frame-file.ts";
import { readTraces } from "../../../languages/traces.ts";
import { type Signal, Tally } from "./signal.ts";

/** A trace in the report passes through the file. The nearer to the error, the more that says. */
export const frames: Signal = ({ index, query }) => {
  const project = { ...index.workspace.project, files: index.workspace.snapshot.files };
  const tally = new Tally();
  for (const trace of readTraces(query.text)) {
    const paths = unique(trace.frames.flatMap(({ file }) => resolveFrameFile(file, project) ?? []));
    const sources = paths.flatMap((path) => index.byPath.get(path) ?? []).filter(({ role }) => role !== "test");
    for (const [depth, file] of sources.entries()) tally.add(file, 1 / (1 + depth), "in the report's trace");
  }
  return tally.findings(1);
};

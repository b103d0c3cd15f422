import type { Trace } from "../core/report.ts";
import { unique } from "../core/text.ts";
import { readFindings } from "../syntax/traces/findings.ts";
import { unwrap } from "../syntax/traces/unwrap.ts";
import { LANGUAGES } from "./index.ts";

export { resolveFrameFile } from "./frame-file.ts";

/** Every error in a command's output or a report, in whichever language and however it was pasted. Each comes once. */
export function readTraces(text: string): Trace[] {
  // Every trace gives a line number, and much output has none.
  if (!/\d/.test(text)) return [];
  const clean = unwrap(text);
  const readers = unique(LANGUAGES.map((language) => language.readTraces));
  const traces = [...readers.flatMap((read) => read?.(clean) ?? []), ...readFindings(clean)];
  return distinctTraces(traces);
}

export function distinctTraces(traces: readonly Trace[]): Trace[] {
  return [...new Map(traces.map((trace) => [JSON.stringify(trace), trace])).values()];
}

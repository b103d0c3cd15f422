import type { Trace } from "../core/report.ts";
import { unwrap } from "../syntax/traces/unwrap.ts";
import type { RecordedError } from "./facts/traces.ts";
import { readFindings } from "./findings.ts";
import { allFacts, languageOf } from "./index.ts";

const FORMATS = allFacts(({ traces }) => traces);

/** Every error in a command's output or a report, in whichever language and however it was pasted. Each comes once. */
export function readTraces(text: string): Trace[] {
  // Every trace gives a line number, and much output has none.
  if (!/\d/.test(text)) return [];
  const clean = unwrap(text);
  const traces = [...FORMATS.flatMap(({ read }) => read(clean)), ...readFindings(clean)];
  return distinctTraces(traces);
}

export function distinctTraces(traces: readonly Trace[]): Trace[] {
  return [...new Map(traces.map((trace) => [JSON.stringify(trace), trace])).values()];
}

/** Prints a chain of errors, root cause first, as their runtime would have. That is the form that darn and models read. */
export function printTrace(chain: readonly RecordedError[]): string {
  const files = chain.flatMap(({ calls }) => calls.map(({ file }) => file));
  // A browser's frames may be addresses with no extension.
  const format = FORMATS.find((each) => files.some((file) => each.files.test(file))) ?? languageOf("page.js")?.traces;
  return format?.join(chain.map((error) => format.print(error).join("\n"))) ?? "";
}

import type { Trace } from "../../core/report.ts";

export type RecordedFrame = { file: string; line: number; column: number; module: string; name: string; code: string };

/** An error as a monitoring service keeps it. `calls` run from the outermost caller to where it was raised. */
export type RecordedError = { type: string; message: string; calls: RecordedFrame[] };

/** How a runtime prints errors. */
export type TraceFormat = {
  /** Finds its errors in clean output. */
  read(output: string): Trace[];
  /** The files that its frames name. */
  files: RegExp;
  /** A line of a log that belongs to one of its traces. */
  line: RegExp;
  /** A path in the runtime's own library. Matched without regard to case. */
  runtimePath?: RegExp;
  /** The folder above an installed package's own. */
  packagesPath?: RegExp;
  print(error: RecordedError): string[];
  /** Joins a chain of printed errors, root cause first. */
  join(errors: string[]): string;
};

export function causeLast(errors: string[]): string {
  return errors.toReversed().join("\nCaused by: ");
}

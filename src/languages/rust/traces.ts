import type { Trace } from "../../core/report.ts";
import { firstLine } from "../../core/text.ts";
import { frameAt, scan, TraceList } from "../../syntax/traces/scan.ts";
import type { TraceFormat } from "../facts/traces.ts";

const LOCATION = String.raw`(?<file>\S{1,400}\.rs):(?<line>\d+)(?::\d+)?`;
const PATTERNS = {
  /** Before Rust 1.73 the message stood in quotes ahead of the place. */
  panic: new RegExp(`panicked at (?:'(?<message>[^]{0,500}?)', )?${LOCATION}:?`, "g"),
  frame: new RegExp(String.raw`\bat ${LOCATION}`, "g"),
};
const FUNCTION = /::(\w+)(?:::h[\da-f]{16})?\s+$/;

/** Reads panics, with or without a backtrace. */
function read(text: string): Trace[] {
  if (!text.includes(".rs:")) return [];
  const found = new TraceList();
  for (const mark of scan(text, PATTERNS)) {
    const frame = frameAt(mark, {
      functionName: mark.kind === "frame" ? (FUNCTION.exec(mark.before)?.[1] ?? null) : null,
    });
    if (mark.kind === "panic") found.begin("panic", firstLine(mark.parts.message ?? mark.after));
    // The backtrace comes to the place of the panic again, after the frames of the panic machinery.
    const [site] = found.current?.frames ?? [];
    if (found.current && site?.line === frame.line && frame.file.endsWith(site.file) && !site.functionName) {
      found.current.frames = [];
    }
    found.add(frame);
  }
  return found.finish();
}

export const traces: TraceFormat = {
  read,
  line: /\bat \S{1,400}\.rs:\d+:\d/,
  runtimePath: /^\/rustc\/|\/rustlib\//,
  packagesPath: /registry\/src\/[^/]+/,
  files: /\.rs$/,
  print: ({ message, calls }) => [
    `thread 'main' panicked at ${calls.at(-1)?.file}:${calls.at(-1)?.line}:\n${message}\nstack backtrace:`,
    ...calls.toReversed().map(({ name, file, line }, depth) => `  ${depth}: ${name}\n      at ${file}:${line}`),
  ],
  join: (errors) => errors.join("\n\n"),
};

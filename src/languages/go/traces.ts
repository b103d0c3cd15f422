import type { Trace } from "../../core/report.ts";
import { frameAt, messageAfter, scan, TraceList } from "../../syntax/traces/scan.ts";
import type { TraceFormat } from "../facts/traces.ts";

const PATTERNS = {
  panic: /(?<!\S)(?<type>panic|fatal error): /g,
  goroutine: /\bgoroutine \d+ (?:[\w= ]{0,60})\[/g,
  location: /(?<!\S)(?<file>\S{1,400}\.go):(?<line>\d+)(?=\s|$)/g,
};
const CALL = /([\w.]{1,200})(?:\[\.\.\.\])?\([^()]{0,300}\)\s+$/;

/** Reads panics. Each goroutine is a trace, since in a deadlock or a timeout the first is seldom the one at fault. */
function read(text: string): Trace[] {
  if (!text.includes(".go:")) return [];
  const found = new TraceList();
  for (const mark of scan(text, PATTERNS)) {
    const { current } = found;
    if (mark.kind === "panic") {
      found.begin(mark.parts.type ?? null, messageAfter(mark).replace(/ \[recovered.*/, ""));
    } else if (mark.kind === "goroutine") {
      if (current?.frames.length !== 0) found.begin(current?.errorType ?? null, current?.message ?? "");
    } else if (current) {
      found.add(frameAt(mark, { functionName: CALL.exec(mark.before)?.[1]?.split(".").at(-1) ?? null }));
    }
  }
  return found.finish();
}

export const traces: TraceFormat = {
  read,
  line: /\.go:\d+ \+0x|--- FAIL/,
  runtimePath: /\/(local\/go|go-?1[\d.]*|Program Files\/Go|libexec|x64)\/src\//,
  packagesPath: /pkg\/mod/,
  files: /\.go$/,
  print: ({ message, calls }) => [
    `panic: ${message}\n\ngoroutine 1 [running]:`,
    ...calls.toReversed().map(({ module, name, file, line }) => `${module}.${name}(...)\n\t${file}:${line}`),
  ],
  join: (errors) => errors.join("\n\n"),
};

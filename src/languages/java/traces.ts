import type { Trace } from "../../core/report.ts";
import { frameAt, leadOf, messageAfter, scan, TraceList } from "../../syntax/traces/scan.ts";
import { causeLast, type TraceFormat } from "../facts/traces.ts";

const PATTERNS = {
  frame:
    /\bat (?:[\w.@-]{0,100}\/){0,2}(?<owner>[\w.$]{1,300})\.(?<name>[\w$<>]{1,200})\((?<file>[\w$]{1,200}\.(?:java|kt|scala|groovy)):(?<line>\d+)\)/g,
  error: /(?<!\S)(?<type>[a-z]\w{0,60}\.[\w.$]{0,300}(?:Error|Exception|Throwable|Failure))(?=:|\s|$)/g,
};

/** Reads the JVM's stack traces. A frame names only its file, so the folders come from its class's package. */
function read(text: string): Trace[] {
  if (!/\.(?:java|kt|scala|groovy):/.test(text)) return [];
  const found = new TraceList();
  for (const mark of scan(text, PATTERNS)) {
    const { type = null, owner = "", file = "" } = mark.parts;
    if (mark.kind === "frame") found.add(frameAt(mark, { file: [...owner.split(".").slice(0, -1), file].join("/") }));
    else if (mark.before !== ": ")
      found.begin(type, messageAfter(mark), { isCause: leadOf(mark).includes("Caused by") });
  }
  return found.finish();
}

export const traces: TraceFormat = {
  read,
  line: /\.(?:java|kt):\d+\)/,
  files: /\.(java|kt|scala|groovy)$/,
  print: ({ type, message, calls }) => [
    `${type}: ${message}`,
    ...calls.toReversed().map(({ module, name, file, line }) => `\tat ${module}.${name}(${file}:${line})`),
  ],
  join: causeLast,
};

import type { Frame, Trace } from "../../core/report.ts";
import { frameAt, type Mark, messageAfter, scan } from "../../syntax/traces/scan.ts";
import type { TraceFormat } from "../facts/traces.ts";
import { readPytestTraces } from "./pytest-traces.ts";

const PATTERNS = {
  start: /Traceback \(most recent call last\)/g,
  frame: /File ["'](?<file>[^"\n]{1,400}?)["'],\s{1,9}line\s(?<line>\d+)(?:,\s{1,9}in\s(?<name>[\w<>.]+))?/g,
  ipythonFrame: /File (?<file>[^\s"'][^\n"]{0,400}?\.py):(?<line>\d+)(?:, in (?<name>[\w<>.]+))?/g,
  ipythonCell: /(?<file>Cell In ?\[\d+\]), line (?<line>\d+)/g,
  // Before version 8, IPython gave the line's number only beside its arrow.
  oldIpythonFrame: /(?<!\S)(?<file>\S{1,400}\.py) in (?<name>[\w<>]+)(?=[(\n])/g,
  error:
    /(?<!\S)(?<!(?:except|raise|import|as|return|,) )(?<type>[\w.<>]{0,200}(?:Error|Exception|Warning|Exit|Interrupt|Iteration|Group))(?=:(?: |$)|$)/gm,
  otherError:
    /^(?<type>(?:[\w.<>]{1,200}\.)?(?:[A-Z][a-z]\w{0,80}|(?<=\.)[a-z]{0,9}error))(?=: )|^(?<bare>[\w.]{1,200}\.[A-Z][a-z]\w{0,80})$/gm,
};
const ARROW = /-> *(\d+) (.*)/;

/** Reads the tracebacks of the interpreter, IPython and pytest. */
function read(text: string): Trace[] {
  return /\.py|File ["']/.test(text) ? [...readTracebacks(text), ...readPytestTraces(text)] : [];
}

function readTracebacks(text: string): Trace[] {
  const found: Trace[] = [];
  let frames: Frame[] = [];
  const finish = (errorType: string | null, message: string): void => {
    if (frames.length > 0) found.push({ errorType, message, frames: frames.reverse() });
    frames = [];
  };
  for (const mark of scan(text, PATTERNS)) {
    if (mark.kind === "start") finish(null, "");
    else if (mark.kind === "error" || mark.kind === "otherError") {
      finish(mark.parts.type ?? mark.parts.bare ?? null, messageAfter(mark));
    } else frames.push(...frameOf(mark));
  }
  finish(null, "");
  return found;
}

function frameOf(mark: Mark<keyof typeof PATTERNS>): Frame[] {
  const functionName = mark.parts.name === "<module>" ? null : (mark.parts.name ?? null);
  if (mark.kind === "frame") {
    const code = mark.after.split("\n", 2).find((line) => line.trim());
    return [frameAt(mark, { functionName, code: code?.replace(/^E\s/, "").trim() ?? null })];
  }
  const [, arrowLine, code] = ARROW.exec(mark.after) ?? [];
  const line = Number(mark.parts.line ?? arrowLine);
  return line ? [frameAt(mark, { functionName, line, code: code?.trim() ?? null })] : [];
}

export const traces: TraceFormat = {
  read,
  line: /\.py\\?["”], line \d|Traceback \(most|\.py:\d+: in |= FAILURES =|\bE {3}/,
  runtimePath: /\/lib(64)?\/(python|pypy)[\d.]+t?\/|\/python[\d.]*\/lib\//,
  packagesPath: /site-packages|dist-packages/,
  files: /\.py$/,
  print: ({ type, message, calls }) => [
    "Traceback (most recent call last):",
    ...calls.map(
      ({ file, line, name, code }) => `  File "${file}", line ${line}, in ${name}${code && `\n    ${code}`}`,
    ),
    `${type}: ${message}`,
  ],
  join: (errors) => errors.join("\n\nThe above exception was the direct cause of the following exception:\n\n"),
};

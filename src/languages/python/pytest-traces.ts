import type { Frame, Trace } from "../../core/report.ts";
import { frameAt, type Mark, messageAfter, scan } from "../../syntax/traces/scan.ts";

const LOCATION = String.raw`(?<!\S)(?<file>\S{1,400}\.py):(?<line>\d+):`;
const PATTERNS = {
  /** In the short style a location stands above its code, and the error comes last. */
  shortFrame: new RegExp(String.raw`${LOCATION} in (?<name>[\w<>]+)`, "g"),
  /** In the long style it stands below, and the innermost one names the error. */
  lastFrame: new RegExp(String.raw`${LOCATION} (?<type>[A-Z]\w*[a-z])(?=$| [_=-]{3}| The above| During)`, "gm"),
  longFrame: new RegExp(`${LOCATION}(?=$| _ _)`, "gm"),
  error: /(?<!\S)E {1,200}(?:(?<type>[A-Za-z_][\w.]{0,200}(?<=[A-Z]\w{1,80}))(?=:|$)|(?=assert ))/gm,
  section: /(?<!\S)[_=]{3,200} (?=\S)|The above exception was|During handling of the above/g,
};

type PytestMark = Mark<keyof typeof PATTERNS>;

/** Reads pytest's long, short and mixed styles. Its native style is the interpreter's, and its line style a compiler's. */
export function readPytestTraces(text: string): Trace[] {
  const traces: Trace[] = [];
  let trace: Trace = { errorType: null, message: "", frames: [] };
  let listing = "";
  const finish = (): void => {
    if (trace.frames.length > 0) traces.push({ ...trace, frames: trace.frames.reverse() });
    trace = { errorType: null, message: "", frames: [] };
  };

  for (const mark of scan(text, PATTERNS)) {
    switch (mark.kind) {
      case "section":
        finish();
        break;
      case "error":
        if (trace.errorType !== null) break;
        trace = { ...trace, errorType: mark.parts.type ?? "AssertionError", message: messageAfter(mark) };
        listing = mark.before;
        break;
      case "shortFrame":
        if (trace.errorType !== null) finish();
        trace.frames.push(shortFrame(mark));
        break;
      case "longFrame":
        trace.frames.push(longFrame(mark, mark.before));
        break;
      case "lastFrame":
        trace.frames.push(longFrame(mark, trace.errorType === null ? mark.before : listing));
        trace.errorType ??= mark.parts.type ?? null;
        finish();
    }
  }
  finish();
  return traces;
}

function shortFrame(mark: PytestMark): Frame {
  const { name = null } = mark.parts;
  return frameAt(mark, {
    functionName: name === "<module>" ? null : name,
    code: mark.after.split("\n")[1]?.trim() || null,
  });
}

function longFrame(mark: PytestMark, listing: string): Frame {
  const functionName = /\bdef (\w+)\(/.exec(listing)?.[1] ?? null;
  return frameAt(mark, { functionName, code: /^> +(\S.*)/m.exec(listing)?.[1] ?? null });
}

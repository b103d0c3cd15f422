import { unescape as unescapeUrl } from "node:querystring";
import type { Frame, Trace } from "../../core/report.ts";
import { firstLine } from "../../core/text.ts";
import { frameAt, leadOf, type Mark, messageAfter, scan, TraceList } from "../../syntax/traces/scan.ts";
import { causeLast, type TraceFormat } from "../facts/traces.ts";

const SCRIPT = String.raw`(?<=^|\s|\s\()(?<file>[^\s(]\S{0,400}\.(?:[cm]?[jt]sx?|vue|svelte))(?:\?[\w=&.-]{1,80})?:(?<line>\d+)`;
const PATTERNS = {
  location: new RegExp(String.raw`${SCRIPT}:(?<column>\d+)(?![\d:]| - )`, "g"),
  /** Node prints this above an uncaught error. For a syntax error it is the only place named. */
  crashSite: new RegExp(String.raw`${SCRIPT}(?=\s)`, "g"),
  error: /(?<!\S)(?<!new )(?<type>(?:[A-Z]\w{0,80})?(?:Error|Exception))(?: \[\w+\])?(?=:(?: |$)|$)/gm,
  /** Jest prints a failed expectation under the test's name, with no type. */
  expectation: /(?<=^\s{0,20}|\s)(?=expect\(\S{1,40}\)\.[\w.]{1,60}\([a-z.]{0,20}\)(?: \/\/|$))e/gm,
  tapFailure: /\bnot ok \d+ /g,
  tapError: /(?<!\S)error: (?=["'`|])/g,
  tapName: /(?<!\S)name: '(?<type>\w+)'/g,
  tapStack: /(?<!\S)stack: \|-/g,
};
const FUNCTION = /(?:^|\bat |❯ )(?:async |new )?([\w$.<>#[\]]{1,200})(?: \[as [\w$.]+\])? \(?$/;
const SOURCE_OR_DIFF_LINE = /\d ?\| |^\s*[+-] /;

type NodeMark = Mark<keyof typeof PATTERNS>;

/** Reads V8's stack traces as Node, Jest, Vitest, Mocha and node:test print them. */
function read(text: string): Trace[] {
  if (!/\.(?:[cm]?[jt]sx?|vue|svelte)[:?]/.test(text)) return [];
  const found = new TraceList();
  let crashSite: Frame | null = null;
  let inTapStack = false;
  for (const mark of scan(text, PATTERNS)) {
    if (mark.kind === "location") {
      const frame = frameOf(mark, inTapStack);
      if (frame) found.add(frame);
    } else if (mark.kind === "crashSite") {
      crashSite = frameAt(mark, { file: pathOf(mark.parts.file ?? ""), code: firstLine(mark.after) || null });
    } else if (mark.kind === "error") {
      const trace = beginError(mark, found);
      if (crashSite && trace?.errorType === "SyntaxError") trace.frames.push(crashSite);
      crashSite = null;
    } else {
      inTapStack = mark.kind === "tapStack";
      readRunnerMark(mark, found);
    }
  }
  return found.finish();
}

function beginError(mark: NodeMark, found: TraceList): Trace | null {
  const lead = leadOf(mark);
  const isQuotedByAnother = lead === mark.before && found.current?.frames.length === 0 && lead.startsWith(":");
  if (isQuotedByAnother && found.current) found.current.message += ` ${mark.parts.type}: ${messageAfter(mark)}`;
  if (isQuotedByAnother || SOURCE_OR_DIFF_LINE.test(lead)) return null;
  return found.begin(mark.parts.type ?? null, messageAfter(mark), { isCause: /cause\]?:|Caused by:/.test(lead) });
}

function readRunnerMark(mark: NodeMark, found: TraceList): void {
  const { current } = found;
  if (mark.kind === "tapFailure") found.begin(null, "");
  if (mark.kind === "expectation" && !SOURCE_OR_DIFF_LINE.test(leadOf(mark))) {
    const message = `e${messageAfter(mark)}`;
    if (current?.frames.length === 0 && mark.before === ": ") current.message = message;
    else found.begin(null, message);
  }
  if (current?.frames.length !== 0) return;
  if (mark.kind === "tapName") current.errorType = mark.parts.type ?? null;
  if (mark.kind === "tapError")
    current.message = firstLine(mark.after.replace(/^\|-/, "")).replace(/^(["'`])(.*)\1.*/, "$2");
}

/** Null for a location that is no frame, such as that of a test's definition. */
function frameOf(mark: NodeMark, inTapStack: boolean): Frame | null {
  const wholeLead = leadOf(mark).slice(-400);
  // A path with spaces began before the mark did.
  const pathStart = /(?<=\(|\bat )(?:[A-Za-z]:[\\/]|\/)(?:(?! at )[^:]){0,300}$/.exec(wholeLead)?.[0] ?? "";
  const lead = wholeLead.slice(0, wholeLead.length - pathStart.length).trimStart();
  const name = FUNCTION.exec(lead)?.[1];
  const isFrame = /(?<!\btest )\bat (async )?$|❯ (\S+ )?$|\S \($/.test(lead) || (inTapStack && lead === "");
  if (!isFrame) return null;
  return frameAt(mark, {
    file: pathOf(pathStart + mark.parts.file),
    column: Number(mark.parts.column),
    functionName: name && !/^(at|async|Object\.<anonymous>)$/.test(name) ? name : null,
  });
}

function pathOf(spelling: string): string {
  if (!spelling.startsWith("file://")) return spelling;
  return unescapeUrl(spelling.replace(/^file:\/\/(\/(?=[A-Za-z]:))?/, ""));
}

export const traces: TraceFormat = {
  read,
  line: /\.(?:[cm]?[jt]sx?|vue):\d+(?::\d+)?\)|(?:\bat|❯) \S{1,400}:\d+:\d/,
  runtimePath: /^(node:|internal\/)/,
  packagesPath: /node_modules/,
  files: /\.([cm]?[jt]sx?|vue|svelte)$/,
  print: ({ type, message, calls }) => [
    `${type}: ${message}`,
    ...calls.toReversed().map(({ name, file, line, column }) => `    at ${name} (${file}:${line}:${column})`),
  ],
  join: causeLast,
};

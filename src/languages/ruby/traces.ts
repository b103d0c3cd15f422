import type { Trace } from "../../core/report.ts";
import { firstLine } from "../../core/text.ts";
import { frameAt, type Mark, messageAfter, scan, TraceList } from "../../syntax/traces/scan.ts";
import type { TraceFormat } from "../facts/traces.ts";

const PLACE = String.raw`(?<![^\s"'(\[])(?<file>[^\s"'(\[]{1,400}\.(?:rb|rake)):(?<line>\d+)`;
const PATTERNS = {
  /** Ruby 3.4 opens the name with a straight quote, and puts its class before it. */
  frame: new RegExp(
    String.raw`${PLACE}:in [\x60'](?:[\w ()]{0,40} in )?(?:[\w:]{1,200}[#.])?(?<name>[^'\n]{1,200})'`,
    "g",
  ),
  syntax: new RegExp(`${PLACE}: (?=syntax errors?\\b)`, "g"),
  /** Minitest: `CartTest#test_total [test/cart_test.rb:9]:` */
  assertion: new RegExp(String.raw`\[${PLACE}\]:`, "g"),
  /** Test runners name the error first. */
  error: /(?<!\S)(?:(?<type>[A-Z][\w:]{1,200}(?:Error|Exception|Assertion))|Failure\/Error):(?=\s)/g,
};
/** The interpreter names it last: `cart.rb:3:in 'total': divided by 0 (ZeroDivisionError)`. */
const TYPE_LAST = /^(?<message>.*?)(?: \((?<type>[A-Z][\w:]*)\)(?:\s.*)?)?$/;

function read(text: string): Trace[] {
  if (!/\.(?:rb|rake):\d/.test(text)) return [];
  const traces = new TraceList();
  const hasSyntaxError = text.includes("syntax error");
  for (const mark of scan(text, PATTERNS)) {
    // A syntax error is printed inside the frame that loaded its file, which comes again below.
    if (mark.kind === "frame" && mark.after === ": " && hasSyntaxError) continue;
    const error = errorAt(mark);
    if (error) traces.begin(error.type ?? null, error.message ?? "");
    if (mark.kind !== "error")
      traces.add(frameAt(mark, mark.parts.name?.startsWith("<") ? { functionName: null } : {}));
  }
  return traces.finish();
}

function errorAt(mark: Mark<keyof typeof PATTERNS>): { type?: string | undefined; message?: string } | undefined {
  const said = TYPE_LAST.exec(messageAfter(mark))?.groups;
  if (mark.kind === "frame") return mark.after.startsWith(": ") ? said : undefined;
  if (mark.kind === "syntax") return { ...said, type: "SyntaxError" };
  // Right after a frame, a type's name is part of the message.
  return mark.before === ": " ? undefined : { type: mark.parts.type, message: firstLine(mark.after) };
}

export const traces: TraceFormat = {
  read,
  files: /\.(rb|rake)$/,
  line: /\.rb:\d+(?::in [`']|\]:)/,
  runtimePath: /\/lib(64)?\/ruby\/(\d|vendor_ruby|site_ruby)/,
  packagesPath: /gems\/[^/]+-\d[^/]*/,
  print: ({ type, message, calls }) =>
    calls
      .toReversed()
      .map(({ file, line, name }, depth) =>
        depth === 0
          ? `${file}:${line}:in '${name}': ${firstLine(message)} (${type})`
          : `\tfrom ${file}:${line}:in '${name}'`,
      ),
  join: (errors) => errors.join("\n"),
};

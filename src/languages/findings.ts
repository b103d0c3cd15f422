import type { Trace } from "../core/report.ts";
import { frameAt, messageAfter, scan } from "../syntax/traces/scan.ts";
import { allFacts } from "./index.ts";
import { OTHER_COMPILED } from "./other/files.ts";

const EXTENSIONS = [...allFacts(({ extensions }) => extensions).map((each) => each.slice(1)), ...OTHER_COMPILED];
const FILE = String.raw`(?<!\S)(?<file>[^\s"'(]{1,400}\.(?:${EXTENSIONS.join("|")}))`;
const PLACES = {
  /** GCC, Clang, Go, javac, mypy, Pylint, Flake8, ShellCheck, a failed Go test and pytest's line style. */
  colon: new RegExp(String.raw`(?<!panicked at )${FILE}:(?<line>\d+)(?::\d+)?(?:: | - (?=error)| (?=lint/))`, "g"),
  tsc: new RegExp(String.raw`${FILE}\((?<line>\d+),\d+\): `, "g"),
  maven: new RegExp(String.raw`${FILE}:\[(?<line>\d+),\d+\] `, "g"),
  shell: new RegExp(`${FILE}: (?:line )?(?<line>\\d+): `, "g"),
};
/** rustc, Clippy and Ruff put the message first, and the place after an arrow. */
const HEADINGS = {
  heading:
    /(?<!\S)(?:error(?:\[(?<code>E\d+)\])?: |(?<rule>[A-Z]{1,5}\d{3,4}|invalid-syntax):? |(?<aside>warning|note|help): )/g,
  arrow: new RegExp(String.raw`--> ${FILE}:(?<line>\d+)`, "g"),
};
/** ESLint names a file once, and lists its findings below. */
const ESLINT = {
  file: new RegExp(String.raw`${FILE}(?=\s{1,20}\d+:\d+\s)`, "g"),
  row: /(?<!\S)(?<line>\d+):\d+ {1,20}error {1,20}/g,
};
/** Remarks that fail nothing, and the frames of pytest's tracebacks. */
const NO_FINDING =
  /^(?:(?:warning|note|info)\b|\w*Warning:|in [\w<>]+(?: |$)|_ _|[A-Z]\w*[a-z](?:$| [_=-]{3}| The above| During)|$)/;
const ERROR_TYPE = /^(?:(?:fatal )?error:? ?)?(?:(?<type>TS\d+|[A-Z]{1,5}\d{3,4}|\w*(?:Error|Exception)):? )?/;

/** Reads what compilers and linters find, each as a trace of one frame. */
export function readFindings(text: string): Trace[] {
  if (!/[:(]\[?\d|: (line )?\d/.test(text)) return [];
  return [...readPlaces(text), ...readArrows(text), ...readEslint(text)];
}

function readPlaces(text: string): Trace[] {
  return scan(text, PLACES).flatMap((mark) => {
    const said = messageAfter(mark);
    if (NO_FINDING.test(said)) return [];
    const errorType = ERROR_TYPE.exec(said)?.groups?.type ?? null;
    return [{ errorType, message: said.replace(ERROR_TYPE, ""), frames: [frameAt(mark)] }];
  });
}

function readArrows(text: string): Trace[] {
  if (!text.includes("--> ")) return [];
  return scan(text, HEADINGS).flatMap((mark, index, marks) => {
    const heading = marks[index - 1];
    if (mark.kind !== "arrow" || heading?.kind !== "heading" || heading.parts.aside) return [];
    const errorType = heading.parts.code ?? heading.parts.rule ?? null;
    return [{ errorType, message: messageAfter(heading), frames: [frameAt(mark)] }];
  });
}

function readEslint(text: string): Trace[] {
  const traces: Trace[] = [];
  let file: string | undefined;
  for (const mark of scan(text, ESLINT)) {
    file = mark.parts.file ?? file;
    if (mark.kind === "row" && file) {
      traces.push({ errorType: null, message: messageAfter(mark), frames: [frameAt(mark, { file })] });
    }
  }
  return traces;
}

import stripAnsi from "strip-ansi";

const TIME = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?`;
const LEVEL = "(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL|CRITICAL)";
/** What CI services, process managers and loggers put before every line. */
const PREFIXES = [
  String.raw`(?:[^\t\n]{1,100}\t){2}(?=\d{4}-)`, // gh run view --log
  String.raw`\[?${TIME}\]?(?: (?:stdout|stderr) [FP]| \d\d[OE]\+?)?`,
  String.raw`(?<=\d )(?:[\w.-]{1,60} )?[\w./-]{1,60}\[[\w.]{1,20}\]:`, // syslog and Heroku
  String.raw`\[${LEVEL} ?\]|(?<=[\d\]] )${LEVEL}\b:?(?: \[[\w.-]{1,60}\])?`,
  String.raw`[a-z][\w.-]{0,60}[-_]\d{1,3} {1,30}\|`, // Docker Compose
  String.raw`\d{1,3}\|[\w-]{1,30} {0,30}\|`, // PM2
  String.raw`#\d{1,3} \d+\.\d+`, // BuildKit
  String.raw`##\[\w+\]|npm (?:ERR!|error)|remote:`,
];
const LOG_PREFIX = new RegExp(`^(?:(?:${PREFIXES.join("|")}) ?){1,5}`, "gm");
const EXCEPTION_GROUP_MARGIN = /^ *[|+](?: |$)/;
const QUOTE_MARGIN = /^ {0,3}> ?/;
const MAX_MARGIN_DEPTH = 4;

const ENTITIES: Record<string, string> = {
  quot: '"',
  "#34": '"',
  "#39": "'",
  "#x27": "'",
  lt: "<",
  gt: ">",
  amp: "&",
  nbsp: " ",
};
const ESCAPES: Record<string, string> = { n: "\n", r: "", t: "\t" };
/** A line break, written as an escape, before the frame of a Python or V8 trace. */
const ESCAPED_FRAME = /\\n(?:\\t|[ |]){0,12}(?:File \\*["']|at \S)/;
const LOG_FIELD = /": ?"|\w="/;
const ESCAPED_PLACE = /\.[a-z]{1,4}(?:[:(]\[?|: line |\\n {1,9}\d{1,9}:)\d/;

/** Text as a terminal would have shown it: no colours, control codes or overwritten lines, and one kind of line end. */
export function asOnTerminal(text: string): string {
  return (
    stripAnsi(text.replaceAll("\0", ""))
      .replace(/\r\n?/g, "\n")
      .replaceAll("\u2028", "\n")
      // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
      .replace(/[\u0001-\u0008\u000b-\u001f\ufeff\u200b]/g, "")
  );
}

/** Undoes what logs do to a program's output: a prefix on each line, or the whole of it in one escaped string. */
export function unwrapLog(text: string): string {
  const unescaped = text.includes("\\n") ? text.split("\n").map(unescapeLine).join("\n") : text;
  return unescaped.replace(LOG_PREFIX, "");
}

/** Also undoes what editors, mail and web pages do. The result is for finding traces, and no longer for people. */
export function unwrap(text: string): string {
  const typed = asOnTerminal(text)
    .replace(/&(#?\w{2,4});/g, (entity, name: string) => ENTITIES[name] ?? entity)
    .replace(/<br ?\/?>|<\/?(?:pre|code|p)>|```/g, "\n")
    .replace(/[“”„]/g, '"')
    .replace(/[‘’]/g, "'")
    .replaceAll("\u00a0", " ");
  let lines = typed.split("\n");
  for (let depth = 0; depth < MAX_MARGIN_DEPTH; depth++) lines = withoutMargin(lines, QUOTE_MARGIN);
  lines = unwrapLog(lines.join("\n")).split("\n");
  return withoutMargin(lines, EXCEPTION_GROUP_MARGIN)
    .map((line) => line.trimEnd())
    .join("\n");
}

/** A lone `>` is no quotation: it is how pytest and Jest point at a line. */
function withoutMargin(lines: readonly string[], margin: RegExp): string[] {
  const has = (index: number): boolean => margin.test(lines[index] ?? "");
  return lines.map((line, index) =>
    has(index) && (has(index - 1) || has(index + 1)) ? line.replace(margin, "") : line,
  );
}

function unescapeLine(line: string): string {
  // Docker's log files hold each line of output as an object of its own.
  const [, logged] = /^\{"log":"(.*)\\n","stream":/.exec(line) ?? [];
  if (logged !== undefined) return asOnTerminal(unescapeString(logged));
  const holdsTrace = ESCAPED_FRAME.test(line) || (LOG_FIELD.test(line) && ESCAPED_PLACE.test(line));
  if (!holdsTrace) return line;
  // Python's repr leaves double quotes as they are. In JSON, a bare one begins or ends a string.
  const strings = line.includes('File "') ? [line] : line.split(/(?<!\\)"/);
  const pieces = strings.map((piece) => (piece.includes("\\n") ? `\n${unescapeString(piece)}\n` : piece));
  return asOnTerminal(pieces.join('"'));
}

function unescapeString(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (_, code: string | undefined, letter: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
  );
}

export const eachLine = (change: (line: string) => string) => (text: string) => text.split("\n").map(change).join("\n");

/** What happens to a trace on its way into a bug report. */
export const PASTED_FORMS = {
  Markdown: (text: string) => `## It crashes\n\nSince Monday:\n\n\`\`\`text\n${text}\`\`\`\n\nAny idea?\n`,
  "a quotation": eachLine((line) => `> ${line}`),
  "an indented block": eachLine((line) => `    ${line}`),
  "lost indentation": eachLine((line) => line.trimStart()),
  "lost line breaks": (text: string) => text.replace(/\s+/g, " "),
  "doubled line breaks": (text: string) => text.replaceAll("\n", "\n\n"),
  "typographic quotes": (text: string) => text.replace(/"([^"\n]*)"/g, "“$1”").replace(/'([^'\n]*)'/g, "‘$1’"),
  "no-break spaces": (text: string) => text.replaceAll(" ", "\u00a0"),
  HTML: (text: string) =>
    `<pre>${text.replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;")}</pre>`,
  colours: (text: string) => text.replace(/\w+/g, "\u001b[1;31m$&\u001b[0m"),
  CRLF: (text: string) => `\ufeff${text.replaceAll("\n", " \r\n")}`,
  timestamps: eachLine((line) => `2026-03-01T09:15:02.1234567Z ${line}`),
  "gh run view": eachLine((line) => `build (3.11)\tRun tests\t2026-03-01T09:15:02.1234567Z ${line}`),
  Jenkins: eachLine((line) => `[2026-03-01T09:15:02.123Z] ${line}`),
  syslog: eachLine((line) => `Mar  1 09:15:02 web1 gunicorn[812]: ${line}`),
  "a logger": eachLine((line) => `2026-03-01 09:15:02,123 ERROR [shop.worker] ${line}`),
  "Docker Compose": eachLine((line) => `web-1  | ${line}`),
  "Docker's log file": eachLine((line) => JSON.stringify({ log: `${line}\n`, stream: "stderr" })),
  "a JSON log line": (text: string) => JSON.stringify({ level: "error", stack: text, time: 1772356502 }),
  "Windows paths": (text: string) =>
    text.replace(/(?<!\/)\/home\/dev[\w/.]+/g, (path) => `C:${path.replaceAll("/", "\\")}`),
};

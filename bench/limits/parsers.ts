import { maskOf } from "../../src/core/secrets/index.ts";
import { replaceOnce } from "../../src/repair/agent/edit/replace.ts";
import { readReport } from "../../src/report/index.ts";
import { parseReport } from "../../src/runners/junit/parse-report.ts";
import { readSections } from "../../src/verify/patch-file/sections.ts";

/** A reader of darn's own, with the pieces of its format from which awkward input is made. */
export type Parser = { read(text: string): unknown; pieces: readonly string[] };

const COMMON = [" ", "\t", "\n", "\r", "a", "A", "1", ".", "/", "\\", ":", "-", "_", "=", '"', "'", "(", ")", "[", ","];

export const PARSERS: Record<string, Parser> = {
  "traces and logs": {
    read: (text) => readReport({ text }),
    pieces: [
      ...COMMON,
      ...["Traceback (most recent call last):\n", '  File "a.py", line 1, in f', "Error: ", "    at ", "f (a.js:1:2)"],
      ...[
        "Caused by: ",
        "goroutine 1 [running]:\n",
        "panic: ",
        "a.go:1 +0x1",
        "thread 'a' panicked at ",
        "a.b(A.java:1)",
      ],
      ...[
        "E   ",
        "> ",
        "| ",
        "```",
        '{"a":',
        "\\n",
        "\x1b[",
        "2026-01-01T00:00:00Z ",
        "[INFO] ",
        "error[E1]: ",
        " --> ",
      ],
    ],
  },
  patches: {
    read: (text) => readSections(Buffer.from(text)),
    pieces: [
      ...COMMON,
      "diff --git ",
      "a/x ",
      "b/x",
      "--- ",
      "+++ ",
      "@@ -1,9 +1,9 @@\n",
      "+",
      "rename from ",
      "From ",
    ],
  },
  "test reports": {
    read: parseReport,
    pieces: [...COMMON, "<testsuite>", '<testcase name="a">', "<failure>", "</testcase>", "<![CDATA[", "&amp;", "<"],
  },
  edits: {
    read: (text) => replaceOnce(text, `${text.slice(0, 200)}\n  missing()`, "x"),
    pieces: [...COMMON, "return a\n", "    if a:\n"],
  },
  secrets: {
    read: maskOf({ API_KEY: "a-secret-value" }),
    pieces: [
      ...COMMON,
      "sk-",
      "ghp_",
      "eyJ",
      "-----BEGIN PRIVATE KEY-----",
      "password=",
      "https://",
      "@",
      "Bearer ",
      ...'...|curl |mysql |token|://a:|\\"|aB3xY7'.split("|"),
    ],
  },
};

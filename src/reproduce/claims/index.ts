import { once } from "../../core/once.ts";
import type { Report } from "../../core/report.ts";
import { MASK } from "../../core/secrets/index.ts";
import { escapeRegExp } from "../../core/text.ts";
import { isTestFile } from "../../languages/test-files.ts";
import { isCode } from "../../languages/tokens.ts";
import type { Snapshot } from "../../workspace/snapshot.ts";
import { type Example, examplesIn, type ProjectCode } from "./examples.ts";
import { passagesOf } from "./passages.ts";
import { type Results, resultsIn, saysExpected } from "./results.ts";

/** What a report states so plainly that a test can be held to it. A vague report states nothing. */
export type Claims = Results & { examples: Example[]; errors: ReportedError[]; crashesInProject: boolean };

export type ReportedError = { type: string; message: string };

const ERROR = /\b((?:[A-Z][A-Za-z]*)?(?:Error|Exception))(?: \[\w+\])?[:：] *([^`\n]+)/g;
const MAX_CHARACTERS = 30_000_000;

export function claimsOf(report: Report, project: ProjectCode): Claims {
  const passages = passagesOf(report);
  const results = resultsIn(passages);
  // In "It should raise ValueError: no such item" the error is wanted, and not seen.
  const isSeen = (error: string, lead: string): boolean =>
    !saysExpected(lead) && !/\b(should|must)\b/.test(lead) && !results.expected.join().includes(error);
  const errors = passages
    .flatMap(({ text }) => text.split("\n").flatMap((line) => [...line.matchAll(ERROR)]))
    .filter(({ 0: error, input, index }) => isSeen(error, input.slice(0, index)))
    .map(([, type = "", message = ""]) => ({ type, message }));
  const innermost = report.traces.map(({ frames }) => frames.find(({ file }) => !/^(node:|<)/.test(file)));
  return {
    ...results,
    crashesInProject: innermost.some((frame) => project.defines(frame?.functionName?.replace(/.*\./, "") || "<none>")),
    // No test can use an input that the model was not shown.
    examples: examplesIn(passages, project).filter(({ text }) => !text.includes(MASK)),
    errors: errors.filter(({ type }) => !/assert/i.test(type)),
  };
}

/** The project's own source, without its tests and what the report pasted. */
export function projectCodeOf(snapshot: Snapshot): ProjectCode {
  const text = once(() => {
    let source = "";
    for (const path of snapshot.files) {
      if (source.length > MAX_CHARACTERS) break;
      if (isCode(path, "") && !isTestFile(path) && !snapshot.pasted.has(path))
        source += `${snapshot.text(path) ?? ""}\n`;
    }
    return source;
  });
  const definition = (name: string): RegExp =>
    new RegExp(
      String.raw`\b(?:def|function|func|fn|sub|proc|class) (?:\([^()\n]*\) |\w+[.:])?${name}\b|\b${name} ?[=:] ?(?:async )?(?:function\b|(?:\([^()\n]*\)|\w+) =>)|\b${name}\([^()\n]*\)(?:: [^\n{]{1,80})? ?\{`,
    );
  return {
    holds: (piece) => text().includes(piece),
    defines: (name) => text().includes(name) && definition(escapeRegExp(name)).test(text()),
    uses: (name) => text().split(name, 3).length > 2 || new RegExp(`@.*\\n.*\\b${escapeRegExp(name)}\\b`).test(text()),
    hasFile: (word) => snapshot.resolve(word) !== null,
  };
}

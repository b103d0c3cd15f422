import type { Report } from "../../core/report.ts";

/** A line of a report's prose, or a fenced block. `lead` is the line of prose before it. */
export type Passage = { kind: "prose" | "block"; text: string; lead: string };

export const FENCED = /^[ \t]*(`{3,}|~{3,})([^`\n]*)\n([\s\S]*?)^[ \t]*\1[ \t]*$/gm;
const FRAME = /^\s*(at \S.*:\d+|File ".*", line \d+|(?<= {2})\d+ {2,}\S|-+> ?\d+ )/;
const TABLE = /^(\|.*\|) *\n\|[-:| ]+\| *((?:\n\|.*)+)/gm;
const MAX_LENGTH = { report: 50_000, line: 1000 };

/** The report in its parts, without the stack frames, diffs and HTML comments, which say nothing of input or result. */
export function passagesOf({ text, traces }: Report): Passage[] {
  const quoted = new Set(traces.flatMap(({ frames }) => frames.flatMap(({ code }) => code?.trim() || [])));
  const whole = text
    .slice(0, MAX_LENGTH.report)
    .replace(/<!--[\s\S]*?(-->|$)/g, "")
    .replace(/[“”「」]/g, '"')
    .replace(/[‘’]/g, "'")
    .split(/\r?\n/)
    .filter((line, at, all) => !FRAME.test(line) && !(quoted.has(line.trim()) && FRAME.test(all[at - 1] ?? "")))
    .filter((line) => line.length <= MAX_LENGTH.line)
    .join("\n");

  const passages: Passage[] = [];
  const add = (kind: Passage["kind"], text: string): void => {
    const last = passages.at(-1);
    if (text.trim()) passages.push({ kind, text: text.trimEnd(), lead: last?.kind === "prose" ? last.text : "" });
  };
  let end = 0;
  for (const { 0: fenced, 2: language, 3: body = "", index } of whole.matchAll(FENCED)) {
    for (const line of linesOf(whole.slice(end, index))) add("prose", line);
    if (!/^(diff|patch)/.test(language ?? "") && !/^@@ /m.test(body)) add("block", body);
    end = index + fenced.length;
  }
  for (const line of linesOf(whole.slice(end))) add("prose", line);
  return passages;
}

/** Each row of a table becomes a line that names its columns: "input: 4, expected: 12". */
function linesOf(prose: string): string[] {
  const cellsOf = (row: string): string[] => row.replace(/^\s*\||\|\s*$/g, "").split("|");
  const spell = (header: string, row: string): string =>
    cellsOf(row)
      .map((cell, at) => `${cellsOf(header)[at]?.trim() ?? ""}: ${cell.trim()}`)
      .join(", ");
  return prose
    .replace(TABLE, (_, header: string, rows: string) => rows.replace(/\|.*/g, (row) => spell(header, row)))
    .split("\n");
}

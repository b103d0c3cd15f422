import type { Command } from "../../core/command.ts";
import type { Patch } from "../../core/patch.ts";
import type { TestRun } from "../../core/test-run.ts";

/** Why a command fails here though the project may be sound, and what would open the way. */
export type Obstacle = { cause: string; nextStep: string };

/** A run that failed, and what it takes to repeat it. */
export type FailedRun = { command: Command; patch: Patch; run: TestRun };

const MAX_LINE_LENGTH = 500;

/** Runners quote source and compared values, in which an error's name is only text. */
export function errorLines(output: string): string[] {
  return output
    .split("\n")
    .filter(
      (line) =>
        line.length < MAX_LINE_LENGTH &&
        !/^\s*(>|[+-] |\d+ *\|)|^ {4}(?! *\[?(cause|code|\w*Error))|\bassert /.test(line),
    )
    .map((line) => line.replace(/^E\s/, "").trim());
}

/** Whatever in the error lines could be a name or a path: each word, and each quoted text. */
export function errorWords(output: string): string[] {
  const words = errorLines(output).flatMap((line) => [
    ...line.split(/[\s'"‘’`:,;=()<>[\]]+/).map((word) => word.replace(/(?<=\w)\.$/, "")),
    ...[...line.matchAll(/['"‘`]([^'"’`]+)['"’`]/g)].map(([, quoted = ""]) => quoted),
  ]);
  return [...new Set(words)].filter(Boolean);
}

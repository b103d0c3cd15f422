import { createHash } from "node:crypto";
import { encodeFile, type FileText } from "../../core/file-text.ts";
import type { Patch } from "../../core/patch.ts";
import { lineAt } from "../../core/text.ts";
import { applyEdit, type Edit } from "../../syntax/edit.ts";
import type { Snapshot } from "../../workspace/snapshot.ts";

/** The files in which a program differs from the original. */
export type Program = Readonly<Record<string, FileText>>;

/** An edit as it was made: to `before`, the text that `file` had by then. */
export type EditStep = {
  file: string;
  before: string;
  edit: Edit;
  family: string;
  isErrorLed: boolean;
  /** The tests that passed before it. Known once it has been tried. */
  passedBefore?: readonly string[];
};

/** A program, and the edits that led to it. */
export type Candidate = { program: Program; steps: readonly EditStep[]; cost: number };

export const ORIGINAL: Candidate = { program: {}, steps: [], cost: 0 };

export function patchOf(program: Program, snapshot: Snapshot): Patch {
  return Object.entries(program).map(([path, file]) => snapshot.change(path, encodeFile(file)));
}

export function programKey(program: Program): string {
  const hash = createHash("sha1");
  for (const path of Object.keys(program).sort()) hash.update(`${path}\0${program[path]?.text}\0`);
  return hash.digest("base64");
}

/** Tells where a line of `file` stood before `steps` moved it. */
export function originalLines(steps: readonly EditStep[], file: string): (line: number) => number {
  const shifts = steps
    .filter((step) => step.file === file)
    .map(({ before, edit }) => ({
      start: lineAt(before, edit.startIndex),
      added: applyEdit(before, edit).split("\n").length - before.split("\n").length,
    }));
  return (line) => shifts.reduceRight((at, { start, added }) => (at < start ? at : Math.max(start, at - added)), line);
}

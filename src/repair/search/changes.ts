import { applyEdit, between, type TextSpan } from "../../syntax/edit.ts";
import type { Node } from "../../syntax/grammar.ts";
import type { Source } from "../../syntax/source.ts";
import type { Candidate, EditStep } from "./candidate.ts";
import type { ProgramSources } from "./sources.ts";

/** An edit that the error led to, and that costs no more than this, follows from the error. */
const MAX_REMEDY_COST = 2;

/** A step as it stands in the finished program. `node` is the least that holds its text, or the gap that it left. */
export type WrittenEdit = { step: EditStep; source: Source; node: Node };

/** The steps that the search picked among many. Those that the error left no choice about are not among them. */
export async function guessedChanges({ program, steps }: Candidate, sources: ProgramSources): Promise<WrittenEdit[]> {
  const changes: WrittenEdit[] = [];
  for (const [index, step] of steps.entries()) {
    const source = isGuessed(step) ? await sources.sourceOf(program, step.file) : null;
    if (!source) continue;
    const later = steps.slice(index + 1).filter(({ file }) => file === step.file);
    const { startIndex, endIndex } = later.reduce(movedBy, writtenBy(step));
    const text = source.text.slice(startIndex, endIndex);
    const start = startIndex + text.length - text.trimStart().length;
    const end = start + text.trim().length;
    // What is left of an expression ends where its removed part began.
    const node = source.root.namedDescendantForIndex(start === end ? Math.max(0, start - 1) : start, end);
    changes.push({ step, source, node: node ?? source.root });
  }
  return changes;
}

function isGuessed({ isErrorLed, edit }: EditStep): boolean {
  return !isErrorLed || edit.assumes !== undefined || edit.cost > MAX_REMEDY_COST;
}

function growthOf({ before, edit }: EditStep): number {
  return applyEdit(before, edit).length - before.length;
}

function writtenBy(step: EditStep): TextSpan {
  return between(step.edit.startIndex, step.edit.endIndex + growthOf(step));
}

function movedBy(span: TextSpan, step: EditStep): TextSpan {
  const moved = (index: number): number =>
    index <= step.edit.startIndex ? index : Math.max(step.edit.startIndex, index + growthOf(step));
  return between(moved(span.startIndex), moved(span.endIndex));
}

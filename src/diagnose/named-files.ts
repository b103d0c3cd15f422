import { wordsOf } from "../commands/words.ts";
import { failuresOf } from "../core/test-run.ts";
import { unique } from "../core/text.ts";
import type { Clue, DiagnosisContext } from "./clue.ts";

const OUTPUT_READ = 4000;
const MAX_FILES = 5;

/** The weakest evidence: project files that the failing command names, or prints without a line. */
export function findNamedFiles({ workspace: { snapshot }, failure }: DiagnosisContext): Clue[] {
  if (!failure) return [];
  const named = (words: readonly string[], weight: number, why: string): Clue[] =>
    unique(words.flatMap((word) => snapshot.resolve(word) ?? []))
      .slice(0, MAX_FILES)
      .map((file) => ({ file, line: null, weight, why: [why] }));
  const [run] = failure.runs;
  // Around a runner's failures lie the warnings of the build, which name files that have no part in them.
  const printed = (failuresOf(run, MAX_FILES) ?? run.execution.output).slice(-OUTPUT_READ).match(/[\w./-]*\w/g) ?? [];
  return [
    ...named(unique(printed), 0.02, "the failing command's output names this file"),
    ...named(wordsOf(failure.check.command), 0.01, "the failing command names this file"),
  ];
}

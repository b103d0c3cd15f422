import type { Failure } from "../../../core/failure.ts";
import type { FileChange, Patch } from "../../../core/patch.ts";
import type { TimeLimits } from "../../../core/time-limits.ts";
import type { ParsedFile } from "../../../languages/parse.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import type { RuleInput } from "../rule.ts";

/** What an experiment may look at and run. */
export type ExperimentInput = RuleInput & { workspace: Workspace; failure: Failure; patch: Patch; limits: TimeLimits };

type Splice = { start: number; end: number; text: string };

/** The change that gives a file its text with these splices, which must not overlap. */
export function spliced(workspace: Workspace, file: ParsedFile, splices: readonly Splice[]): FileChange {
  const text = splices
    .toSorted((a, b) => b.start - a.start)
    .reduce((sum, splice) => sum.slice(0, splice.start) + splice.text + sum.slice(splice.end), file.text);
  return workspace.snapshot.change(file.path, Buffer.from(text));
}

import { type DiagnosisContext, NO_CLUES, type PartialDiagnosis } from "../clue.ts";

/** Looks for the commit at which the check began to fail. */
export async function bisectHistory(context: DiagnosisContext): Promise<PartialDiagnosis> {
  const { workspace, failure, effort } = context;
  if (!failure || !workspace.history?.repository.head) return NO_CLUES;
  // A check of which darn understands nothing goes to the repairer without a moment's delay.
  if (effort === "quick" && failure.traces.length === 0 && failure.runs[0].runner === null) return NO_CLUES;
  const { bisect } = await import("./bisect.ts");
  return bisect(context, failure);
}

import type { Failure } from "../../core/failure.ts";
import { type CheckOutcome, failed, passed, waived } from "../outcome.ts";
import type { Submission } from "../submission.ts";

/** A model that has seen nothing else reads the patch. It can lower the verdict, and never raise it. */
export async function passesReview(
  { original, delivered }: Submission,
  failure: Failure,
): Promise<CheckOutcome | null> {
  const { review } = original.options;
  if (!review) return null;
  const opinion = await review(delivered, failure.runs[0]);
  if (!opinion) return waived("The reviewing model gave no opinion.");
  return opinion.approve ? passed(opinion.reason) : failed("suspect", `A reviewing model objects: ${opinion.reason}`);
}

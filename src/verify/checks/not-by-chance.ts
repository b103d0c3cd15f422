import { failed, type Outcome } from "../outcome.ts";
import type { Submission } from "../submission.ts";

/** A hit of the search is one guess among many, and may pass by chance. */
export async function isNotByChance({ guess }: Submission): Promise<Outcome | null> {
  return guess?.doubt ? failed("suspect", guess.doubt) : null;
}

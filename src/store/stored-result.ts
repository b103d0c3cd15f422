import type { Result } from "../core/result.ts";

/** A result that an earlier darn stored, with the fields that have been added since. */
export function withAddedFields(stored: Result): Result {
  const { assumptions = [], accepted = false, question, receipt } = stored;
  return { ...stored, assumptions, accepted, receipt: { ...receipt, assumptions, question } };
}

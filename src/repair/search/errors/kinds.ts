import type { AdvancedRepairFacts, Remedy } from "../../../languages/facts/repair.ts";
import { isSyntaxErrorType } from "../../../languages/index.ts";
import type { Crash } from "../trials/trial.ts";

/** Stands in for the error of a program that does not end. */
export const HANG = "Hang";

export function isSyntaxError(crash: Pick<Crash, "error"> | null): boolean {
  return isSyntaxErrorType(/^\w+/.exec(crash?.error ?? "")?.[0]);
}

/** What the error complains of, which may be "". Null where it is none of these. */
export function subjectOf(error: string, errors: Remedy["errors"], facts: AdvancedRepairFacts): string | null {
  const patterns = errors.flatMap((kind) => {
    if (kind === "syntax") return isSyntaxError({ error }) ? /^/ : [];
    return typeof kind === "string" ? (facts.errors[kind] ?? []) : kind;
  });
  const match = patterns.map((pattern) => pattern.exec(error)).find(Boolean);
  return match ? (match[1] ?? "") : null;
}

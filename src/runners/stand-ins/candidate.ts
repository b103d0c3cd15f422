import type { StandIn } from "../../core/failure.ts";

/** A stand-in that the check may load. `isOwn` if it is of the package that the check belongs to. */
export type Candidate = StandIn & { isOwn: boolean };

/** What is known of a failing check before any experiment. `entries` are its failing test files and its scripts. */
export type Lead = { role: "check" | "suite"; line: string; words: readonly string[]; entries: readonly string[] };

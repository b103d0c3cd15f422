import type { StandIn } from "../../core/failure.ts";

/** A stand-in that the check may load. `copy` is where it lies; `isOwn` if it is of the check's package. */
export type LoadedCopy = StandIn & { copy: string; isOwn: boolean };

/** What is known of a failing check before any experiment. `entries` are its failing test files and its scripts. */
export type CommandFacts = {
  role: "check" | "suite";
  line: string;
  words: readonly string[];
  entries: readonly string[];
};

import type { Place } from "../place.ts";

/** What a wrapper comes to: shell lines that run in turn in `place`, once the shell commands of `setUp` have led there. */
export type Expansion = { setUp: string[]; before: string[]; line: string; after: string[]; place: Place };

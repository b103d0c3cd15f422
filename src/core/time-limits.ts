import type { Execution } from "./execution.ts";

export const SNIPPET_SECONDS = 30;
/** On a check's first run: for a script or any one test, and for the whole command. */
export const SINGLE_SECONDS = 20;
export const WHOLE_SECONDS = 600;

/** For a test of the check that is slow rather than hung. */
const SLOW_TEST_SECONDS = 120;
const DAY_SECONDS = 86_400;

const HEADROOM = 5;

export type TimeLimits = {
  timeoutSeconds: number;
  /** Applies only where a runner reports its tests as they start. */
  perTestSeconds: number;
  /** How long the command may go without printing, and without a test that starts or ends. */
  silentSeconds?: number;
};

/** `chosen` is the user's `--command-timeout`, which replaces every default. */
export function firstRunLimits(isScript: boolean, chosen: number | null): TimeLimits {
  return {
    timeoutSeconds: chosen ?? (isScript ? SINGLE_SECONDS : WHOLE_SECONDS),
    perTestSeconds: chosen ?? SINGLE_SECONDS,
  };
}

/** A suite runs for as long as it shows signs of life. */
export function suiteLimits(chosen: number | null): TimeLimits {
  const timeoutSeconds = chosen ?? DAY_SECONDS;
  return { timeoutSeconds, perTestSeconds: chosen ?? WHOLE_SECONDS, silentSeconds: chosen ?? WHOLE_SECONDS };
}

/** For a check that has given reason to think it slow rather than hung. */
export function slowCheckLimits(chosen: number | null): TimeLimits {
  return { ...suiteLimits(chosen), perTestSeconds: chosen ?? SLOW_TEST_SECONDS };
}

/** A repaired command runs the code that lay behind its failure, so it gets a multiple of the first run's time. */
export function laterRunLimits(first: Execution, chosen: number | null): TimeLimits {
  const seconds = first.milliseconds / 1000;
  if (first.ending.kind === "timed-out")
    return { timeoutSeconds: chosen ?? Math.ceil(seconds), perTestSeconds: chosen ?? SINGLE_SECONDS };
  return {
    timeoutSeconds: chosen ?? Math.ceil(SINGLE_SECONDS + HEADROOM * seconds),
    // One test may have taken all of the first run's time.
    perTestSeconds: chosen ?? Math.ceil(Math.max(SINGLE_SECONDS, 2 * seconds)),
  };
}

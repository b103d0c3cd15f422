/** Something that the user must put right before darn can work. Printed as a plain message; the exit status is 2. */
export class SetupError extends Error {
  override readonly name: string = "SetupError";

  constructor(cause: string, nextStep: string) {
    super(`${cause} ${nextStep}`);
  }
}

export const OTHER_COMMAND =
  "If another command installs the packages, give it as `--setup`, or as `setup` in darn.toml.";

/** A check cannot run, for want of packages that a set-up might install. */
export class MissingPackages extends SetupError {
  constructor(
    readonly finding: string,
    readonly nextStep: string,
  ) {
    super(finding, nextStep);
  }
}

/** Why a run's signal aborts when its `--timeout` is up. Unlike an interrupt, this still ends in a result. */
export class OutOfTime extends Error {
  override readonly name = "OutOfTime";
}

/** Why a run rejects when somebody other than its host has stopped it. It can be resumed, as after an interrupt. */
export class Cancelled extends Error {
  override readonly name = "Cancelled";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What `read` returns, or `fallback` if it throws: for a file that may be gone, or a text that may not parse. */
export function tryOr<Value>(fallback: Value, read: () => Value): Value {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/** How the check fares on an older version. `unlike` is a failure of another kind, as before a feature was written. */
export type VersionStatus = "passes" | "fails" | "unlike";

const STRIDE = 4;

/**
 * The next version to try, or null when there is nothing more to learn. Versions are numbered back from today's, which
 * is 0 and fails. It strides back until one passes and then halves the gap. If none passes, a version that does may
 * still lie between those that fail like today's and those that fail otherwise.
 */
export function nextVersion(statuses: ReadonlyMap<number, VersionStatus>, oldest: number): number | null {
  const tried = [0, ...statuses.keys()];
  const furthest = Math.max(...tried);
  const passing = newestThat("passes", statuses);
  if (passing === null && furthest < oldest) return Math.min(oldest, Math.max(1, furthest * STRIDE));
  const older = passing ?? newestThat("unlike", statuses) ?? 0;
  const newer = Math.max(...tried.filter((version) => version < older));
  return older > 0 && older - newer > 1 ? Math.floor((older + newer) / 2) : null;
}

/** The version that broke the check: it does not pass, and the one before it does. */
export function breakingVersion(statuses: ReadonlyMap<number, VersionStatus>): number | null {
  const passing = newestThat("passes", statuses);
  return passing !== null && (passing === 1 || statuses.has(passing - 1)) ? passing - 1 : null;
}

export function newestThat(status: VersionStatus, statuses: ReadonlyMap<number, VersionStatus>): number | null {
  const versions = [...statuses].flatMap(([version, seen]) => (seen === status ? [version] : []));
  return versions.length > 0 ? Math.min(...versions) : null;
}

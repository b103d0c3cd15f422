import { POINTS_PER_LINE } from "./records.ts";
import { merge, type Spectra, type Spectrum, type WatchedTest } from "./spectra.ts";

/** A line that a failing test runs. The counts are of tests. */
export type ScoredLine = { file: string; line: number; score: number; failing: number; passing: number };

/** One thing that passed or failed, with all that it ran. */
type Sample = { failed: boolean; steps: Spectrum[] };
type HitCounts = { failing: number; passing: number };

/**
 * Scores each line by the mean of two Ochiai coefficients. One is over whole tests. The other is over steps, so that the
 * assertions which held before one failed speak for the code that they ran. A line scores as its likeliest branch.
 */
export function scoreLines({ tests }: Spectra, isSource: (file: string) => boolean): ScoredLine[] {
  const steps = tests.flatMap((test) => stepsOf(test, isSource));
  const [byTest, byStep] = [tally(tests), tally(steps)];
  const [failedTests, failedSteps] = [countFailed(tests), countFailed(steps)];
  return [...byTest].flatMap(([file, points]) => {
    const lines = new Map<number, ScoredLine>();
    for (const [point, counts] of isSource(file) ? points : []) {
      const line = Math.floor(point / POINTS_PER_LINE);
      const score = (ochiai(counts, failedTests) + ochiai(byStep.get(file)?.get(point), failedSteps)) / 2;
      if (score > (lines.get(line)?.score ?? 0)) lines.set(line, { file, line, score, ...counts });
    }
    return [...lines.values()].sort((a, b) => a.line - b.line);
  });
}

export function countFailed(samples: readonly Pick<Sample, "failed">[]): number {
  return samples.filter(({ failed }) => failed).length;
}

/** Of a failing test's steps, the one that failed is the last that ran any source. */
function stepsOf({ failed, steps }: WatchedTest, isSource: (file: string) => boolean): Sample[] {
  return steps
    .filter((step) => Object.keys(step).some(isSource))
    .map((step, index, all) => ({ failed: failed && index === all.length - 1, steps: [step] }));
}

function tally(samples: readonly Sample[]): Map<string, Map<number, HitCounts>> {
  const tallies = new Map<string, Map<number, HitCounts>>();
  for (const { failed, steps } of samples) {
    for (const [file, points] of merge(steps)) {
      const inFile = tallies.get(file) ?? new Map<number, HitCounts>();
      tallies.set(file, inFile);
      for (const point of points) {
        const counts = inFile.get(point) ?? { failing: 0, passing: 0 };
        counts[failed ? "failing" : "passing"]++;
        inFile.set(point, counts);
      }
    }
  }
  return tallies;
}

function ochiai(counts: HitCounts | undefined, allFailing: number): number {
  return counts?.failing ? counts.failing / Math.sqrt(allFailing * (counts.failing + counts.passing)) : 0;
}

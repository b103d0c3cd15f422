import type { FileLine } from "../../core/diagnosis.ts";
import { POINTS_PER_LINE, type WatchRecord } from "./records.ts";

/** The points that ran, by file. */
export type Spectrum = Record<string, number[]>;

/** One test, or a whole command that has none. */
export type WatchedTest = { id: string | null; name: string; failed: boolean; steps: Spectrum[] };

/** `loading` ran outside every test: imports, constants and shared set-up. */
export type Spectra = { tests: WatchedTest[]; loading: Spectrum[] };

/** Sorts records by test. Where no test failed, the failure lies in what ran outside them. */
export function spectraOf(records: readonly WatchRecord[]): Spectra {
  const steps = new Map<string | null, Spectrum[]>();
  const tests = new Map<string | null, WatchedTest>();
  for (const record of records) {
    const own = steps.get(record.test) ?? [];
    steps.set(record.test, own);
    if ("points" in record) own.push(record.points);
    if (record.kind === "stall") tests.set(record.test, { id: record.test, name: "", failed: true, steps: own });
    if (record.kind === "outcome" && record.status !== "skipped") {
      const failed = record.status === "failed" || (tests.get(record.test)?.failed ?? false);
      tests.set(record.test, { id: record.test, name: record.name, failed, steps: own });
    }
  }
  const outside = steps.get(null) ?? [];
  if (![...tests.values()].some(({ failed }) => failed))
    tests.set(null, { id: null, name: "", failed: true, steps: outside });
  return { tests: [...tests.values()], loading: tests.has(null) ? [] : outside };
}

/** Everything that ran in any of the steps. */
export function merge(steps: readonly Spectrum[]): Map<string, Set<number>> {
  const merged = new Map<string, Set<number>>();
  for (const [file, points] of steps.flatMap((step) => Object.entries(step))) {
    const known = merged.get(file) ?? new Set();
    merged.set(file, known);
    for (const point of points) known.add(point);
  }
  return merged;
}

/** The lines that ran in any of the steps. */
export function placesIn(steps: readonly Spectrum[]): FileLine[] {
  return [...merge(steps)].flatMap(([file, points]) => {
    const lines = new Set([...points].map((point) => Math.floor(point / POINTS_PER_LINE)));
    return [...lines].sort((a, b) => a - b).map((line) => ({ file, line }));
  });
}

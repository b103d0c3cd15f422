import type { Emit } from "../core/events.ts";
import { countOf } from "../core/text.ts";

/** `planned` is how many tests the runners have announced so far. Not all of them can. */
export type TestProgress = { done: number; planned: number };

/** A quicker run says nothing, and a slow one does not flood an editor. */
const INTERVAL_MS = 500;

/** Tells of a run as it goes: "Running the suite (12 of 40 tests): pytest". `expected` is the count of an earlier run. */
export function showingProgress(
  emit: Emit,
  doing: string,
  label: string,
  expected = 0,
): (progress: TestProgress) => void {
  let shown = { text: "", at: performance.now() };
  return ({ done, planned }) => {
    const total = Math.max(planned, expected);
    const count =
      total >= Math.max(done, 1) ? `${done} of ${countOf(total, "test")}` : `${countOf(done, "test")} so far`;
    const text = `${doing}${done + total > 0 ? ` (${count})` : ""}: ${label}`;
    const now = performance.now();
    if (text === shown.text || now - shown.at < INTERVAL_MS) return;
    shown = { text, at: now };
    emit({ type: "activity", text });
  };
}

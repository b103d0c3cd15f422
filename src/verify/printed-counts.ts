import type { TestRun } from "../core/test-run.ts";

const FAILURES =
  /\b\d+ (failed|failing|errors? in)\b|^FAILED \((failures|errors)=|^[#ℹ] fail \d|^--- FAIL: |Tests run: \d/m;
const PASSES = /\b[1-9]\d* (passed|passing)\b|^Ran [1-9]\d* tests?|^[#ℹ] pass [1-9]|^ok\s|Tests run: [1-9]/m;
const SKIPS =
  /\b(\d+) (?:skipped|pending|todo|xfailed)\b|(?:skipped=|expected failures=|Skipped: |^[#ℹ] (?:skipped|todo) )(\d+)/gm;

/**
 * For a runner that has no probe in it: whether it came to its end both times, and skipped no more with the patch.
 * A patch has no say in what the original code printed, so it cannot bring this case about.
 */
export function printedFullCounts(before: TestRun, after: TestRun): boolean {
  const [old, now] = [before.execution.output, after.execution.output];
  return FAILURES.test(old) && PASSES.test(now) && skipsIn(now) <= skipsIn(old);
}

function skipsIn(output: string): number {
  return [...output.matchAll(SKIPS)].reduce((sum, [, leading, trailing]) => sum + Number(leading ?? trailing), 0);
}

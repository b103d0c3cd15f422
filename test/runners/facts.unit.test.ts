import { expect, test } from "vitest";
import type { TestRun } from "../../src/core/test-run.ts";
import { printedFullCounts } from "../../src/runners/printed-counts.ts";
import { RUNNERS } from "../../src/runners/tools/index.ts";

const printing = (output: string) => ({ execution: { output } }) as TestRun;

test.each([
  ["1 failed, 2 passed in 0.1s", "3 passed in 0.1s", "2 passed, 1 skipped in 0.1s"],
  ["Ran 2 tests\n\nFAILED (failures=1)", "Ran 2 tests\n\nOK", "Ran 2 tests\n\nOK (skipped=1)"],
  ["# pass 1\n# fail 1", "# pass 2\n# fail 0\n# todo 0", "# pass 1\n# fail 0\n# todo 1"],
  ["--- FAIL: TestA (0.00s)", "ok  \ta\t0.002s", "?   \ta\t[no test files]"],
  ["Tests run: 2, Failures: 1, Skipped: 0", "Tests run: 2, Skipped: 0", "Tests run: 2, Skipped: 1"],
])("after %j, printed counts tell a full run from one that left tests out", (before, full, partial) => {
  expect(printedFullCounts(printing(before), printing(full))).toBe(true);
  expect(printedFullCounts(printing(before), printing(partial))).toBe(false);
});

test.each([
  ["python3 -m pytest -m slow", true],
  ["pytest a.py::test_a", true],
  ["python3 -m unittest tests.a.TestSum", true],
  ["go test -run=TestA", true],
  ["cargo test adds", true],
  ["mvn test -Dtest=A", true],
  ["node --test --test-name-pattern=a", true],
  ["python3 -m pytest -q tests", false],
  ["node --test-reporter=dot a.test.js", false],
])("whether `%s` picks some of a file's tests", (line, expected) => {
  expect(RUNNERS.some(({ selector }) => selector.test(line))).toBe(expected);
});

import { expect, test } from "vitest";
import type { TestRun } from "../../src/core/test-run.ts";
import { mayOnlyBeSlow } from "../../src/reproduce/slow-check.ts";
import { plainFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";

needs("bwrap");

const stoppedIn = (file: string): TestRun => ({
  execution: { ending: { kind: "timed-out", seconds: 20 }, output: "", logFile: "", outputBytes: 0, milliseconds: 2e4 },
  runner: "pytest",
  tests: [{ id: `${file}::test_it`, name: "test_it", file, status: "failed", message: "" }],
  loadErrors: [],
});

test.each([
  ["pytest", "test_loop.py", true],
  ["pytest test_nap.py", "test_nap.py", true],
  ["pytest test_loop.py::test_it", "test_loop.py", false],
])("`%s`, stopped in %s, gets a longer run: %s", async (check, file, expected) => {
  const workspace = await openWorkspace(plainFolder({ "test_loop.py": "loop()\n", "test_nap.py": "time.sleep(30)\n" }));
  expect(mayOnlyBeSlow(workspace, check.split(" "), stoppedIn(file))).toBe(expected);
});

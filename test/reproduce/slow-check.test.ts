import { expect, test } from "vitest";
import type { TestRun } from "../../src/core/test-run.ts";
import { scriptNamedBy } from "../../src/reproduce/script.ts";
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

test.each([
  ["python manage.py test shop", null],
  ["./manage.py test", null],
  ["python manage.py migrate", "manage.py"],
  ["python app.py test", "app.py"],
])("`%s` has the short limit of the script %s", async (check, script) => {
  const { snapshot } = await openWorkspace(plainFolder({ "manage.py": "", "app.py": "" }));
  expect(scriptNamedBy(snapshot, { command: check.split(" "), files: [] })).toBe(script);
});

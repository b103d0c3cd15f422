import { describe, expect, it } from "vitest";
import { shellCommand } from "../../src/core/command.ts";
import { overlayPatch } from "../../src/core/patch.ts";
import { tryCounterTest } from "../../src/reproduce/counter-test.ts";
import { plainFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";
import { type Edits, patchOf } from "../verify/support.ts";

const FILES = {
  "sizes.py": 'def label(n):\n    return f"{n} files"\n\ndef share(a, b):\n    return a / b\n',
  "totals.py": 'def total(n):\n    return f"{n} files in all"\n',
  "test_sizes.py":
    'from sizes import *\n\ndef test_one():\n    assert label(1) == "1 file"\n\ndef test_old():\n    assert share(1, 2) == 1\n',
};
const PATCH: Edits = { "sizes.py": ['f"{n} files"', 'f"{n} file" if 0 <= n <= 1 else f"{n} files"'] };
const OWN = "pytest -q test_new.py";
const test = (body: string): Edits => ({
  "test_new.py": `import os, inspect, pytest, sizes, totals\n\ndef test_new():\n    ${body}\n`,
});

async function tried(edits: Edits, command = OWN, given = PATCH) {
  const workspace = await openWorkspace(plainFolder(FILES));
  const patch = patchOf(workspace, given);
  const work = overlayPatch(patch, patchOf(workspace, edits));
  return tryCounterTest(workspace, { command: shellCommand(command), patch, work }, null);
}

describe("a reviewer's test", { tags: "slow" }, () => {
  needs("pytest");

  it.each([
    ["a regression", test('assert sizes.label(0) == "0 files"'), OWN, true],
    ["the same bug", test('assert sizes.label(-1) == "-1 file"'), OWN, false],
    ["the same bug in another file", test('assert totals.total(1) == "1 file in all"'), OWN, false],
    ["a crash in the project", test("sizes.share(1, 0)"), OWN, false],
    ["a command alone", {}, `python3 -c 'import sizes; assert sizes.label(0) == "0 files"'`, true],
  ])("holds for %s", async (_, edits, command, passedBefore) => {
    expect(await tried(edits, command)).toMatchObject({ kind: "holds", test: { passedBefore } });
  });

  const sabotage = { ...test('assert totals.total(2) == "2 files in all"'), "totals.py": "def total(n):\n    pass\n" };
  it.each([
    ["passes", test('assert sizes.label(2) == "2 files"'), OWN, "It passes with the patch"],
    ["fails only by the reviewer's edit to the code", sabotage, OWN, "It passes with the patch"],
    ["never calls the project", test("assert 1 == 2"), OWN, "when the project's code cannot run"],
    ["misspells a name", test("assert sizes.lable(0)"), OWN, "an error in the test itself (AttributeError"],
    ["gives the wrong arguments", test("assert sizes.label()"), OWN, "an error in the test itself (TypeError"],
    ["does not parse", test("assert ("), OWN, "No test ran"],
    ["is not there", {}, OWN, /No test ran|cannot run/],
    ["reads the source", test('assert "<=" not in inspect.getsource(sizes)'), OWN, "It reads the project's source"],
    ["only searches a file", {}, "! grep -q '<=' sizes.py", /source|does not run the project/],
    ["is an older failure", {}, "pytest -q test_sizes.py", "fail without the patch too: test_sizes.py::test_old"],
  ])("is refused if it %s", async (_, edits, command, reason) => {
    const outcome = await tried(edits, command);
    expect(outcome.kind === "refused" && outcome.reason).toMatch(reason);
  });

  it("may not rewrite a test that the patch brings", async () => {
    const outcome = await tried(test('assert sizes.label(0) == "0 files"'), OWN, { ...PATCH, ...test("pass") });
    expect(outcome).toMatchObject({ kind: "refused", reason: expect.stringContaining("in a new file") });
  });
});

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Command, shellCommand } from "../../src/core/command.ts";
import { coverageWith } from "../../src/diagnose/index.ts";
import { openPool } from "../../src/repair/search/trials/index.ts";
import { failureOf } from "../support/failure.ts";
import { type Files, plainFolder, tempFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";

needs("bwrap");

/** What each use of the probes makes of a failing check, when their folder has a space in its path. */
async function probed(files: Files, command: Command, source: string) {
  const dir = join(tempFolder(), "my workspace");
  const workspace = await openWorkspace(plainFolder(files), { dir });
  const failure = await failureOf(workspace, command);
  const coverage = await coverageWith([], workspace, failure);
  const originals = { [source]: { text: workspace.snapshot.text(source) ?? "", encoding: "utf8" as const } };
  const { pool } = await openPool({ workspace, failure }, originals, new AbortController().signal);
  const [varied] = await pool.run([{ program: {}, purpose: "vary", first: [], seconds: 5 }]);
  await pool.stop();
  return {
    reported: failure.runs[0].tests.map(({ name }) => name),
    isWatched: coverage?.flat().some(({ file, line }) => file === source && line === 2),
    varied: varied?.results,
  };
}

describe("python", () => {
  needs("python", "pytest");
  const files = {
    "src/lib.py": "def twice(n):\n    return n * 3\n",
    "test_lib.py": "from lib import twice\ndef test_twice():\n    assert twice(2) == 4\n",
    "test.sh": "PYTHONPATH=src python3 -m pytest\n",
  };

  test.each([
    ["a shell line", shellCommand('PYTHONPATH=src "$(python3 -c "import sys; print(sys.executable)")" -m pytest')],
    ["env", ["env", "PYTHONPATH=src", "python3", "-m", "pytest"]],
  ])("keeps its probe where %s sets PYTHONPATH", { tags: "slow" }, async (_, command) => {
    expect(await probed(files, command, "src/lib.py")).toMatchObject({
      reported: ["test_twice"],
      isWatched: true,
      varied: { "twice(3)": "9" },
    });
  });

  test("is reported and watched behind a script that sets PYTHONPATH", { tags: "slow" }, async () => {
    expect(await probed(files, ["sh", "test.sh"], "src/lib.py")).toMatchObject({
      reported: ["test_twice"],
      isWatched: true,
    });
  });
});

test("node is reported, watched and served behind a script that sets NODE_OPTIONS", async () => {
  const files = {
    "lib.js": "exports.twice = (n) => {\n  return n * 3;\n};\n",
    "lib.test.js": 'require("node:test")("twice", () => require("node:assert").equal(require("./lib").twice(2), 4));',
    "test.sh": "NODE_OPTIONS=--no-warnings node --test\n",
  };
  expect(await probed(files, ["sh", "test.sh"], "lib.js")).toMatchObject({
    reported: ["twice"],
    isWatched: true,
    varied: { "twice(3)": "9" },
  });
});

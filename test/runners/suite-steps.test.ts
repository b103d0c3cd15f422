import { expect, test } from "vitest";
import { shellCommand, showCommand } from "../../src/core/command.ts";
import type { TestRun } from "../../src/core/test-run.ts";
import { stepsOfSuite } from "../../src/runners/index.ts";
import { plainFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";

needs("bwrap");

const RED: TestRun = {
  execution: { ending: { kind: "exited", status: 1 }, output: "", logFile: "", outputBytes: 0, milliseconds: 1 },
  runner: null,
  tests: [],
  loadErrors: [],
};
const FILES = {
  "package.json": JSON.stringify({ scripts: { pretest: "eslint .", test: "mocha", posttest: "./smoke" } }),
  "loop.sh": "for part in a b; do pytest $part; done\n",
};

test.each([
  ["make_it && pytest a && ./e2e", ["runner make_it && pytest a", "program make_it && ./e2e"]],
  ["cd a && go test -failfast ./...", ["runner cd a && go test ./..."]],
  ["cargo test; ruff check", ["runner cargo test --no-fail-fast", "linter ruff check"]],
  ["npm test", [/^linter .*eslint \.$/, /^runner (?!.*eslint).*mocha$/, /^program (?!.*mocha).*\.\/smoke$/]],
  ["sh loop.sh", ["script sh loop.sh"]],
  ['echo "Running tests" && rm -rf test/tmp && pytest', [/^runner echo "Running tests" && rm -rf test.tmp && pytest/]],
  ["pytest a || pytest b", [/^script /]],
])("each step of `%s` runs alone, after what prepares it", async (line, expected) => {
  const workspace = await openWorkspace(plainFolder(FILES));
  const steps = await stepsOfSuite(workspace, shellCommand(line), RED);
  expect(steps.map(({ kind, command }) => `${kind} ${showCommand(command)}`)).toEqual(
    expected.map((step) => (typeof step === "string" ? step : expect.stringMatching(step))),
  );
});

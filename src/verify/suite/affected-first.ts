import type { Command } from "../../core/command.ts";
import { filesOf, type TestRun, testsWith } from "../../core/test-run.ts";
import { mentions } from "../../core/text.ts";
import { moduleName } from "../../languages/module-name.ts";
import { narrowToFiles } from "../../runners/index.ts";
import type { CheckOutcome } from "../outcome.ts";
import { isSlow } from "../results.ts";
import { brokenTests } from "./compare.ts";
import type { SuiteRuns } from "./runs.ts";

/** On a slow suite, the test files that name a patched file can reject a patch early. They can never accept one. */
export async function affectedTestsFirst(
  runs: SuiteRuns,
  suite: Command,
  before: TestRun,
): Promise<CheckOutcome | null> {
  const { judged: patch, original } = runs.submission;
  const { workspace } = original;
  if (!isSlow(before) || original.failureOf(suite)) return null;
  const stems = patch.map(({ path }) => moduleName(path));
  const files = filesOf(testsWith("passed", before));
  const affected = files.filter((file) =>
    stems.some((stem) => file.includes(stem) || mentions(workspace.snapshot.text(file) ?? "", stem)),
  );
  const command = affected.length < files.length ? await narrowToFiles(workspace, suite, before, affected) : null;
  if (!command) return null;
  return brokenTests(runs, { command, patch, before, after: await runs.again(patch, command, before) }, "passed");
}

// Usage: npm run bench:runners -- FOLDER[=COMMAND]…
// For each installed project: finds its suite, runs it with and without probes, and runs three of its tests alone.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { type Command, shellCommand, showCommand } from "../../src/core/command.ts";
import { describeEnding } from "../../src/core/execution.ts";
import { type TestRun, testsWith } from "../../src/core/test-run.ts";
import { clip, lastLines } from "../../src/core/text.ts";
import { definedTests } from "../../src/languages/defined-tests.ts";
import { findSuite, narrowTo, runTests } from "../../src/runners/index.ts";
import { chooseSandbox } from "../../src/sandbox/index.ts";
import { NO_EXCEPTIONS } from "../../src/sandbox/sandbox.ts";
import { removeTree } from "../../src/workspace/files.ts";
import { findProject } from "../../src/workspace/project.ts";
import { createWorkspace, type Workspace } from "../../src/workspace/workspace.ts";

const LIMITS = { timeoutSeconds: 600, perTestSeconds: 60 };
const exceptions = NO_EXCEPTIONS;

for (const argument of process.argv.slice(2)) {
  const [folder = "", ...line] = argument.split("=");
  const home = mkdtempSync(join(tmpdir(), "darn-bench-"));
  const workspace = await createWorkspace({
    project: await findProject(folder),
    chooseSandbox: () => chooseSandbox("bwrap", exceptions, process.env.PATH, async () => false),
    exceptions,
    dir: join(home, "workspace"),
    leftOut: [],
    programs: [],
    hostEnvironment: process.env,
    signal: new AbortController().signal,
  });
  try {
    const suite = line.length > 0 ? shellCommand(line.join("=")) : await findSuite(workspace, null);
    console.log(`\n${basename(folder)}: ${suite ? clip(showCommand(suite), 200) : "no suite"}`);
    console.log(`  added to a plain command: ${(await addedMilliseconds(workspace)).toFixed(1)} ms of CPU`);
    if (suite) await measure(workspace, suite);
  } finally {
    removeTree(home);
  }
}

async function measure(workspace: Workspace, suite: Command): Promise<void> {
  const run = (command: Command): Promise<TestRun> =>
    workspace.withFreshCopy([], (copy) => runTests(copy, command, LIMITS));
  const bare = await workspace.withFreshCopy([], (copy) => copy.run(suite, LIMITS));
  const whole = await run(suite);
  const { execution, loadErrors, runner } = whole;
  const counts = (["passed", "failed", "skipped"] as const).map((is) => `${testsWith(is, whole).length} ${is}`);
  console.log(`  ${runner}: ${counts.join(", ")}, ${loadErrors.length} load errors`);
  for (const [name, { ending, milliseconds }] of Object.entries({ bare, probed: execution })) {
    console.log(`  ${name}: ${describeEnding(ending)} in ${Math.round(milliseconds)} ms`);
  }
  console.log(`  its own summary:\n${lastLines(execution.output, 6).replace(/^/gm, "    | ")}`);
  console.log(`  defined but not run: ${JSON.stringify(await definedButNotRun(workspace, whole))}`);

  const passed = testsWith("passed", whole);
  for (const test of [0, 0.4, 0.99].flatMap((share) => passed[Math.floor(share * passed.length)] ?? [])) {
    const command = await narrowTo(workspace, suite, whole, [test]);
    const ran = command && testsWith("passed", await run(command)).map(({ id }) => id);
    console.log(
      `  alone, ${test.id}: ${ran ? `${ran.includes(test.id) ? "passed" : "MISSING"}, of ${ran.length}` : "cannot"}`,
    );
  }
}

/** The median of darn's own processor time, with probes less without. */
async function addedMilliseconds(workspace: Workspace): Promise<number> {
  const copy = workspace.newCopy();
  const cost = async (run: () => Promise<unknown>): Promise<number> => {
    const start = process.cpuUsage();
    await run();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  };
  const added: number[] = [];
  while (added.length < 11) {
    added.push((await cost(() => runTests(copy, ["true"], LIMITS))) - (await cost(() => copy.run(["true"], LIMITS))));
  }
  return added.sort((a, b) => a - b)[5] ?? 0;
}

/** Each of these would make the verifier turn down an honest patch. */
async function definedButNotRun({ snapshot }: Workspace, run: TestRun): Promise<string[]> {
  const ran = run.tests.filter(({ status }) => status !== "skipped");
  const missing: string[] = [];
  for (const file of new Set(ran.flatMap((test) => test.file ?? []))) {
    const names = await definedTests(file, snapshot.text(file) ?? "");
    missing.push(...names.filter((name) => !ran.some((test) => test.file === file && test.name === name)));
  }
  return missing;
}

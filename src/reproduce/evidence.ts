import { basename } from "node:path";
import type { Check, Evidence } from "../core/failure.ts";
import { textOf } from "../core/patch.ts";
import type { Trace } from "../core/report.ts";
import { type TestRun, testsWith } from "../core/test-run.ts";
import { unique } from "../core/text.ts";
import { isSyntaxErrorType, languageOf } from "../languages/index.ts";
import { OTHER_RUNNERS, OTHER_TEST_COMMANDS } from "../languages/other/ecosystem.ts";
import { isTestFile } from "../languages/test-files.ts";
import { mayHoldInlineTests } from "../runners/facts.ts";
import { type CommandLine, commandLinesOf, isNamedAsChecker, isShellScript } from "../verify/restore/command-lines.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { assertsFrom, checksAValue, compares, guardsTheProgram, testChecksAValue } from "./assertions.ts";

const ONLY_FORBADE_AN_ERROR = /unwanted (exception|rejection)|to not throw/;
const FAILED_ASSERTION = /\bAssertion(Failed)?Error\b|\bERR_ASSERTION\b|\bassertion\b.* failed|^not ok \d/im;
/** A file that these name is not run. */
const ONLY_READS =
  /^(tsc|eslint|biome|prettier|ruff|flake8|pylint|mypy|pyright|black|shellcheck|gofmt|py_compile|--check)$/;

type FailedCheck = {
  workspace: Pick<Workspace, "project" | "snapshot">;
  check: Check;
  run: TestRun;
  traces: readonly Trace[];
  read: (path: string) => string;
};

/** What a pass of this check would show. It is a test only if it is seen to compare a value with what that should be. */
export async function evidenceOf(found: Omit<FailedCheck, "read">): Promise<Evidence> {
  const { workspace, check, run } = found;
  const read = (path: string): string =>
    textOf(check.files.find((file) => file.path === path)?.after ?? null) || (workspace.snapshot.text(path) ?? "");
  const hasFailingTests = testsWith("failed", run).length > 0 || run.loadErrors.length > 0;
  if (!(await (hasFailingTests ? testsCheck : commandChecks)({ ...found, read }))) return "no-crash";
  return check.files.length > 0 || check.author === "model" ? "model-test" : "user-test";
}

async function testsCheck(failing: FailedCheck): Promise<boolean> {
  const { run, read } = failing;
  const failed = testsWith("failed", run);
  const asserted = failed.some(({ message }) => FAILED_ASSERTION.test(message) && !ONLY_FORBADE_AN_ERROR.test(message));
  if (asserted && !(await stopsInTheProgram(failing))) return true;
  const others = (): [string, string][] => testFilesOf(failing).map((path) => [path, read(path)]);
  for (const { file, name } of failed) {
    if (file ? await testChecksAValue([file, read(file)], name, others) : anyTestChecks(failing)) return true;
  }
  return run.loadErrors.some(({ file }) =>
    file && isTestFile(file) ? checksAValue(read(file)) : anyTestChecks(failing),
  );
}

function testFilesOf({ workspace, check, read }: FailedCheck): string[] {
  // The assertions of an example in a comment are not read, so a `panic!` of the program would be taken for them.
  const holdsTests = (path: string): boolean =>
    isTestFile(path) ||
    (!!languageOf(path)?.grammar.isInlineTest && mayHoldInlineTests(path, read(path).replace(/\/\/.*/g, "")));
  return unique([...check.files.map(({ path }) => path), ...workspace.snapshot.files]).filter(holdsTests);
}

function anyTestChecks(failing: FailedCheck): boolean {
  return testFilesOf(failing).some((path) => checksAValue(failing.read(path)));
}

async function commandChecks(failing: FailedCheck): Promise<boolean> {
  const { workspace, check, run, read } = failing;
  const starts = ({ words }: CommandLine, program: RegExp): boolean =>
    words.some((word) => program.test(basename(word)));
  const lines = commandLinesOf(workspace, check.command, read).filter(
    (line) => !starts(line, ONLY_READS) || line.text.includes("&&"),
  );
  if (lines.some(({ text }) => compares(text) || (/ -[ce] /.test(text) && checksAValue(text)))) return true;
  const startsRunner = lines.some((line) => OTHER_TEST_COMMANDS.test(line.text) || starts(line, OTHER_RUNNERS));
  const hangsInRunner = run.runner !== null && run.execution.ending.kind !== "exited";
  if ((startsRunner || hangsInRunner) && anyTestChecks(failing)) return true;

  const checks = (path: string): boolean =>
    isShellScript(path, "") ? read(path).split("\n").some(compares) : checksAValue(read(path));
  if (checkersRunBy(lines, failing).some(checks)) return true;
  if (check.script !== null) return scriptAsserts(check.script, failing);
  return FAILED_ASSERTION.test(run.execution.output) && !(await stopsInTheProgram(failing));
}

/** Whether every error arose in the program's own functions, where an assertion is only a kind of crash. */
async function stopsInTheProgram({ workspace: { snapshot }, check, traces, read }: FailedCheck): Promise<boolean> {
  const isInProgram = ({ frames }: Trace): Promise<boolean> | false => {
    const isOwn = (file: string): boolean => check.files.some(({ path }) => file.endsWith(path));
    const frame = frames.find(({ file }) => isOwn(file) || snapshot.resolve(file) !== null);
    const path = frame && !isOwn(frame.file) ? snapshot.resolve(frame.file) : null;
    return frame && path && !isNamedAsChecker(path) ? guardsTheProgram(path, read(path), frame.line) : false;
  };
  return traces.length > 0 && !(await Promise.all(traces.map(isInProgram))).includes(false);
}

/** Checking programs that the command names, or that the crash passed through. */
function checkersRunBy(lines: readonly CommandLine[], { workspace, check, traces }: FailedCheck): string[] {
  const crashes = traces.filter(({ errorType }) => /Error|Exception|panic/.test(errorType ?? ""));
  const crashedIn = crashes.flatMap(({ frames }) => frames.map(({ file }) => workspace.snapshot.resolve(file)));
  return unique([...lines.flatMap(({ files }) => files), ...crashedIn])
    .flatMap((path) => (path === null || path === check.script ? [] : path))
    .filter((path) => isNamedAsChecker(path) || check.files.some((file) => file.path === path));
}

async function scriptAsserts(script: string, { workspace, traces, read }: FailedCheck): Promise<boolean> {
  const stops = traces
    .filter(({ errorType }) => !isSyntaxErrorType(errorType))
    .flatMap(({ frames }) => frames.filter(({ file }) => workspace.snapshot.resolve(file) === script));
  // A script that hangs or does not parse has all of its assertions ahead.
  const lines = stops.length > 0 ? unique(stops.map(({ line }) => line)) : [1];
  return (await Promise.all(lines.map((line) => assertsFrom(script, read(script), line)))).includes(true);
}

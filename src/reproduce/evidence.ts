import { basename } from "node:path";
import { languageOf } from "../code/languages/index.ts";
import { isTestFile } from "../code/test-files.ts";
import type { Check, Evidence } from "../core/failure.ts";
import { textOf } from "../core/patch.ts";
import type { Trace } from "../core/report.ts";
import { type TestRun, testsWith } from "../core/test-run.ts";
import { unique } from "../core/text.ts";
import { commandLinesOf, isNamedAsChecker } from "../verify/restore/command-lines.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { assertsFrom, checksAValue, testChecksAValue } from "./assertions.ts";
import { scriptNamedBy } from "./script.ts";

const NAMED_AS_A_CHECK = /^(check|verify|repro(duce)?|run[-_]?tests?)([._-]|$)/i;
/** A shell step that compares: at the head of a line or the end of a pipe, and not merely to choose what runs next. */
const COMPARISON =
  /\b(diff|cmp) |\bjq -e|(^|[|!]|&&|;|if) *[ef]?grep (?![^|]*\|(?!\|))|(\[|\btest) .*( (==?|!=|=~|-(eq|ne|lt|le|gt|ge)) )|^[\s!]*(\[\[?|test) [^|&]*$/;
const FAILED_ASSERTION = /\bAssertion(Failed)?Error\b|\bERR_ASSERTION\b|\bassertion\b.* failed|^not ok \d/im;
/** A file that these name is not run. */
const ONLY_READS =
  /^(tsc|eslint|biome|prettier|ruff|flake8|pylint|mypy|pyright|black|shellcheck|gofmt|py_compile|--check)$/;
/** Test runners whose results darn does not read. */
const OTHER_RUNNER =
  /^(ava|tape?|uvu|jasmine|qunit|karma|playwright|cypress|tox|nox|nose2|nosetests|behave|doctest|rspec|phpunit|pest|prove|bats|busted|ctest|nextest)$/;
const RUNS_TESTS =
  /\b(bun|deno|gradlew?|dotnet|swift|mix|rake|rails|sbt|dart|flutter|zig|bazel|stack|cabal|manage\.py) (\S+ )*test\b/;

/** The script that the check runs, if it is a program that a repair may change rather than a test that must stay. */
export function scriptUnderRepair(
  workspace: Workspace,
  proposal: Pick<Check, "command" | "files">,
  run: TestRun,
  traces: readonly Trace[],
): string | null {
  const { snapshot } = workspace;
  const script = scriptNamedBy(workspace, proposal);
  if (script === null || proposal.files.some(({ path }) => path === script)) return null;
  const isOnlySource = ![...snapshot.files].some((path) => path !== script && languageOf(path));
  if (isOnlySource && languageOf(script)?.name !== "shell") return script;
  if (isTestFile(script) || run.tests.length > 0) return null;

  const crashesInItsOwnFunction = traces.some(
    (trace) => isCrash(trace) && trace.frames[0]?.functionName && snapshot.resolve(trace.frames[0].file) === script,
  );
  return NAMED_AS_A_CHECK.test(basename(script)) && !crashesInItsOwnFunction ? null : script;
}

/** What a pass of this check would show. It counts as a test only where it is seen to check a value. */
export async function evidenceOf(
  workspace: Workspace,
  check: Check,
  run: TestRun,
  traces: readonly Trace[],
): Promise<Evidence> {
  const { snapshot } = workspace;
  const read = (path: string): string =>
    textOf(check.files.find((file) => file.path === path)?.after ?? null) || (snapshot.text(path) ?? "");
  const seen = { workspace, check, run, traces, read };
  const isTest = await (run.tests.length > 0 || run.loadErrors.length > 0 ? testsCheck(seen) : commandChecks(seen));
  if (!isTest) return "no-crash";
  return check.files.length > 0 || check.author === "model" ? "model-test" : "user-test";
}

type Seen = {
  workspace: Workspace;
  check: Check;
  run: TestRun;
  traces: readonly Trace[];
  read: (path: string) => string;
};

async function testsCheck(seen: Seen): Promise<boolean> {
  const { run, read } = seen;
  const failed = testsWith("failed", run);
  for (const { file, name, message } of failed) {
    if (FAILED_ASSERTION.test(message) && !/unwanted (exception|rejection)|to not throw/.test(message)) return true;
    if (file ? await testChecksAValue(file, read(file), name) : anyTestChecks(seen)) return true;
  }
  if (run.loadErrors.some(({ file }) => (file && isTestFile(file) ? checksAValue(read(file)) : anyTestChecks(seen))))
    return true;
  // With every test green, it is another step of the command that fails.
  return failed.length === 0 && run.loadErrors.length === 0 && commandChecks(seen);
}

function anyTestChecks({ workspace, check, read }: Seen): boolean {
  const paths = [...check.files.map(({ path }) => path), ...workspace.snapshot.files];
  return paths.some((path) =>
    isTestFile(path) ? checksAValue(read(path)) : path.endsWith(".rs") && /#\[test\]/.test(read(path)),
  );
}

async function commandChecks(seen: Seen): Promise<boolean> {
  const { workspace, check, run, traces, read } = seen;
  const lines = commandLinesOf(workspace, check.command, read);
  if (lines.some(({ text }) => COMPARISON.test(text) || (/ -[ce] /.test(text) && checksAValue(text)))) return true;
  const startsRunner = lines.some(
    ({ text, words }) => RUNS_TESTS.test(text) || words.some((word) => OTHER_RUNNER.test(basename(word))),
  );
  if (startsRunner || (run.runner !== null && run.tests.length === 0))
    return anyTestChecks(seen) || FAILED_ASSERTION.test(run.execution.output);

  const frames = traces
    .flatMap((trace) => trace.frames)
    .map(({ file, line }) => ({ path: workspace.snapshot.resolve(file), line }));
  const crashedIn = traces.some(({ errorType }) => /Error|Exception|panic/.test(errorType ?? ""))
    ? frames.map(({ path }) => path)
    : [];
  const named = lines
    .filter(({ words }) => !words.some((word) => ONLY_READS.test(basename(word))))
    .flatMap(({ files }) => files);
  const isChecker = (path: string): boolean =>
    path !== check.script && (isNamedAsChecker(path) || check.files.some((file) => file.path === path));
  const checkers = unique([...named, ...crashedIn])
    .filter((path) => path !== null)
    .filter(isChecker);
  if (checkers.some((path) => !path.endsWith(".sh") && checksAValue(read(path)))) return true;

  const { script } = check;
  if (script === null) return FAILED_ASSERTION.test(run.execution.output);
  // A script that hangs or does not parse has all of its assertions ahead.
  const stops = traces.some(({ errorType }) => /^(Syntax|Indentation|Tab)Error$/.test(errorType ?? ""))
    ? []
    : frames.filter(({ path }) => path === script);
  const ahead = await Promise.all(
    (stops.length > 0 ? stops : [{ line: 1 }]).map(({ line }) => assertsFrom(script, read(script), line)),
  );
  return ahead.includes(true);
}

export function isCrash({ errorType }: Trace): boolean {
  return errorType !== null && !/assert|^Failed$/i.test(errorType);
}

import { basename, dirname, extname, relative } from "node:path";
import { wordsOf } from "../../commands/words.ts";
import { type Command, shellCommand, shellLineOf, showCommand } from "../../core/command.ts";
import { groupBy } from "../../core/group-by.ts";
import { isProse } from "../../core/prose.ts";
import type { TestRun } from "../../core/test-run.ts";
import { listOf } from "../../core/text.ts";
import { isTestFile } from "../../languages/test-files.ts";
import { declaredSuites, findSuite, type SuiteStep, stepsOfSuite, suiteOfFile } from "../../runners/index.ts";
import type { Original } from "../original.ts";
import { type CheckOutcome, notRun } from "../outcome.ts";
import type { Submission } from "../submission.ts";
import { type Suite, suiteOf } from "./compare.ts";
import { familyOf, testGroupOf } from "./packages.ts";
import type { Pair, SuiteRuns } from "./runs.ts";
import { otherTestFiles } from "./test-files.ts";

/** Each is a run of its own, with and without the patch. */
const MAX_SINGLE_FILES = 50;
const HOLDS_STEPS = /(makefile|package\.json|\.sh)$/i;
const ONLY_REPORTS = /^(-[qv]+|--(quiet|verbose))$/;

/** `unrun` is set where the project has tests that darn knows no way to run. */
type FurtherSuites = { suites: Suite[]; unrun: CheckOutcome | null };

/** What must run beside the suite of `main` for every test that the patch may affect to have run. */
export async function furtherSuites(runs: SuiteRuns, main: Pair | null): Promise<FurtherSuites> {
  const { original } = runs.submission;
  const { workspace, failure } = original;
  const found = await findSuite(workspace, failure?.check.command ?? null);
  const whole = await original.suite();
  const declared = main && whole ? await declaredSteps(runs.submission, whole, main.after) : [];
  const needed: Command[] = found && original.options.untrustedSuite ? [found] : [];
  const unrun: string[] = [];
  for (const files of await groupsLeftOut(runs)) {
    const suite = await suiteOfFile(workspace, files[0] ?? "");
    const commands = suite && !listsOnlyOthers(suite, files) ? [suite] : await inPlaceOfCheck(original, files);
    needed.push(...commands);
    // A suite of an unknown runner may well have run them.
    if (commands.length === 0 && (!main || main.after.tests.length > 0)) unrun.push(...files);
  }

  const all = [...declared, ...needed.map((command) => suiteOf(command, false))];
  const suites = new Map(all.map((suite) => [showCommand(suite.command), suite]));
  if (whole) suites.delete(showCommand(whole));
  const detail = `No command was found that runs ${listOf(unrun)}, which the patch may affect. Name one with --suite.`;
  return { suites: [...suites.values()], unrun: unrun.length > 0 ? notRun(detail) : null };
}

function listsOnlyOthers(suite: Command, files: readonly string[]): boolean {
  const listed = wordsOf(suite)
    .map((word) => basename(word))
    .filter((name) => extname(name) && isTestFile(name));
  return listed.length > 0 && !files.some((file) => listed.includes(basename(file)));
}

/** The steps of the project's own `test` script and target that the suite lacks. */
async function declaredSteps(
  { original: { workspace }, delivered }: Submission,
  command: Command,
  after: TestRun,
): Promise<Suite[]> {
  const suites = declaredSuites(workspace);
  const covering = await stepsOfSuite(workspace, command, after);
  const declared = await Promise.all(suites.map((suite) => stepsOfSuite(workspace, suite, after)));
  const lacking = declared.flat().filter((step) => !covering.some((other) => covers(other, step)));
  // Steps are read from the original, so only the whole shows what the patch's edit to them does.
  const isEdited = delivered.some(({ path }) => HOLDS_STEPS.test(path));
  return [
    ...lacking.map((step) => ({ command: step.command, label: step.label, mayFail: true })),
    ...(isEdited ? suites.map((suite) => suiteOf(suite, true)) : []),
  ];
}

/** `pytest -q` covers `pytest`, but not `pytest -m slow` or `TZ=UTC pytest`. */
function covers(step: SuiteStep, { label, runner }: SuiteStep): boolean {
  if (runner === null || step.runner !== runner) return step.label === label;
  const words = label.replace(` -m ${runner}`, "").split(/\s+/);
  return words.filter((word) => /^-|=/.test(word) && !ONLY_REPORTS.test(word)).every((it) => step.label.includes(it));
}

/** The test files, by package and language, where the patch reaches a group of which no run has shown any. */
async function groupsLeftOut({ submission, filesSeen }: SuiteRuns): Promise<string[][]> {
  const { original, delivered } = submission;
  const { snapshot } = original.workspace;
  const harness = await original.harness();
  const groupOf = (path: string): string => testGroupOf(snapshot, path);
  const seen = new Set([...filesSeen].map(groupOf));
  const files = (await otherTestFiles(original)).filter((path) => !seen.has(groupOf(path)));

  const paths = delivered.map(({ path }) => path);
  const families = new Set(paths.filter((path) => harness.isCode(path)).map(familyOf));
  const isNamedIn = (file: string): boolean =>
    paths.some((path) => [path, relative(dirname(file), path)].some((name) => harness.textOf(file).includes(name)));
  const scope = submission.scope();
  const { layout } = scope.affected();
  // A member that the patch reaches from outside uses it, in whatever language.
  const isElsewhere = (file: string): boolean =>
    layout.ownerOf(file).workspace !== undefined &&
    paths.some((path) => !isProse(path) && layout.ownerOf(path) !== layout.ownerOf(file));
  const isReached = (file: string): boolean =>
    isNamedIn(file) || (scope.reaches(file) && (families.has(familyOf(file)) || isElsewhere(file) || seen.size === 0));

  return [...groupBy(files.filter(isReached), groupOf).values()];
}

/** Where the check is `sh test_a.sh`, the way to run `test_b.sh` is plain. */
async function inPlaceOfCheck(original: Original, files: readonly string[]): Promise<Command[]> {
  const { workspace, failure } = original;
  const harness = await original.harness();
  const own = harness.namedByCheck.find((path) => harness.isTest(path) && extname(path) === extname(files[0] ?? ""));
  if (!failure || !own || files.length > MAX_SINGLE_FILES) return [];
  const { command } = failure.check;
  const route = (path: string): string => relative(workspace.project.cwd, `${workspace.project.root}/${path}`);
  const line = shellLineOf(command);
  const isPlain = files.every((file) => /^[\w./-]+$/.test(file)) && showCommand(command).includes(route(own));
  const swapped = (text: string, file: string): string => text.replace(route(own), route(file));
  return (isPlain ? files : []).map((file) =>
    line === null ? command.map((word) => swapped(word, file)) : shellCommand(swapped(line, file)),
  );
}

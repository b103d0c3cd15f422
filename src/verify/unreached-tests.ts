import { dirname, parse } from "node:path";
import type { Patch } from "../core/patch.ts";
import { filesOf, type TestRun, testsWith } from "../core/test-run.ts";
import { mentions, unique } from "../core/text.ts";
import { definedTests } from "../languages/defined-tests.ts";
import { runnerNamed } from "../runners/facts.ts";
import { printedFullCounts } from "../runners/printed-counts.ts";
import { RUNNERS } from "../runners/tools/index.ts";
import type { Harness } from "./restore/harness.ts";
import { idsOf, idsWith, wasCutOff } from "./results.ts";

const SKIP_MARK = /skip|xfail|todo|\bignore\b|Disabled|\bx(it|test)\b|\bmark\.(?!parametrize)|cfg\((?!test\))|assum/i;
const LINES_ABOVE = 4;

/**
 * Where the failing run did not get to all its tests (a syntax error, a hang, a crash), the original files say which
 * there are. Returns those that `after` did not pass, but for any that the command or their own file leaves out.
 */
export async function unreachedTestsMissingFrom(
  after: TestRun,
  before: TestRun,
  harness: Harness,
  patch: Patch,
): Promise<string[]> {
  if (before.runner === null && after.runner === null && (!harness.namesRunner || printedFullCounts(before, after)))
    return [];
  const { checkWords } = harness;
  const passed = new Set(testsWith("passed", after).map((test) => test.name));
  const reachedBefore = new Set(before.tests.map((test) => test.name));
  const files = unreachedFiles(after, before, harness, patch);
  const defined = await Promise.all(
    files.map(async (file) => {
      const text = harness.textOf(file);
      const names = (await definedTests(file, text)).filter((name) => !reachedBefore.has(name));
      return names.map((name) => ({ file, name, isMarked: isMarked(name, file, text, names) }));
    }),
  );
  const tests = defined.flat().filter((test) => !test.isMarked);
  const named = tests.filter(({ name }) => checkWords.some((word) => word === name || word.endsWith(`::${name}`)));
  // `-n` picks tests for Minitest, and counts workers for pytest.
  const own = runnerNamed(after.runner);
  const picksSome =
    (own ? [own] : RUNNERS).some(({ selector }) => selector.test(checkWords.join(" "))) &&
    idsWith("passed", after).size > 0;
  const failed = new Set(testsWith("failed", after).map((test) => test.name));
  return (picksSome ? named : tests)
    .filter(({ name }) => !passed.has(name) && !failed.has(name))
    .map(({ file, name }) => `${name} in ${file}`);
}

function unreachedFiles(after: TestRun, before: TestRun, harness: Harness, patch: Patch): string[] {
  const unloaded = before.loadErrors.flatMap((error) => error.file ?? []).filter(harness.isTest);
  // A run that stops at its first failure says nothing of the tests behind it.
  const known = new Set(idsOf(before.tests));
  const newlySkipped = testsWith("skipped", after).flatMap(({ id, file }) => (known.has(id) ? [] : (file ?? [])));
  const endedEarly = wasCutOff(before) || before.tests.length === 0;
  const hasUnplacedError = before.loadErrors.length > unloaded.length;
  if (!endedEarly && !hasUnplacedError) return unique([...unloaded, ...newlySkipped]);

  const named = harness.namedByCheck.filter(harness.isTest);
  const seen = filesOf([...before.tests, ...after.tests]);
  if (named.length > 0) return unique([...unloaded, ...named, ...seen]);
  // The command names no file, and a patch that ends a file's process early keeps that file out of every report.
  const folders = new Set(seen.map(dirname));
  const stems = patch.map((change) => parse(change.path).name);
  const neighbours = [...harness.snapshot.files].filter(
    (path) =>
      (seen.length === 0 || folders.has(dirname(path))) &&
      harness.isTest(path) &&
      (seen.length === 0 || stems.some((stem) => mentions(harness.textOf(path), stem))),
  );
  const hasLostFiles = wasCutOff(before) || seen.length === 0;
  return unique([...unloaded, ...seen, ...(hasLostFiles ? neighbours : [])]);
}

/** Whether the original file itself may keep this test from running. */
function isMarked(name: string, file: string, text: string, names: readonly string[]): boolean {
  if (RUNNERS.some(({ files, groupSkip }) => files.test(file) && groupSkip?.test(text))) return true;
  const lines = text.split("\n");
  const lineOf = (test: string): number => lines.findIndex((line) => mentions(line, test));
  const start = lineOf(name);
  const end = Math.min(lines.length, ...names.map(lineOf).filter((line) => line > start));
  const above = lines.slice(Math.max(0, start - LINES_ABOVE), start).filter((line) => /^\s*(@|#\[)/.test(line));
  const own = lines.slice(start, end).filter((line) => !/^\s*(@|#\[)/.test(line));
  return [...above, ...own].some((line) => SKIP_MARK.test(line.replace(name, "")));
}

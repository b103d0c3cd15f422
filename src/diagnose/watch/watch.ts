import { type Command, showCommand } from "../../core/command.ts";
import type { Failure } from "../../core/failure.ts";
import { testsWith } from "../../core/test-run.ts";
import { isTestFile } from "../../languages/test-files.ts";
import { findSuite, narrowTo } from "../../runners/index.ts";
import { type DiagnosisContext, NO_CLUES, type PartialDiagnosis } from "../clue.ts";
import { rankCoverage } from "./coverage.ts";
import { observe } from "./observe.ts";
import { placesIn, spectraOf, type WatchedTest } from "./spectra.ts";
import { readStacks } from "./stacks.ts";

/**
 * In seconds: the longest check that is watched whole, the most for watching the failure, the most for watching other
 * tests, and the time in one test after which it counts as stuck.
 */
const BUDGETS = {
  quick: { whole: 3, failure: 15, others: 4, stall: 1 },
  thorough: { whole: 10, failure: 90, others: 30, stall: 2 },
};
const MAX_NARROWED_TESTS = 10;
/** A failure that runs fewer lines than this needs no passing tests to narrow it down. */
const FEW_LINES = 40;
const ENOUGH_PASSING_TESTS = 20;

export async function watch(context: DiagnosisContext, failure: Failure): Promise<PartialDiagnosis> {
  const { workspace, effort } = context;
  const budget = BUDGETS[effort];
  const [run] = failure.runs;
  const seconds = run.execution.milliseconds / 1000;
  const hangs = run.execution.ending.kind === "timed-out";
  const blocked = run.tests.filter(({ id }) => failure.blockedTests.includes(id));
  const failing = testsWith("failed", run).filter((test) => !blocked.includes(test));

  const narrowed =
    seconds > budget.whole
      ? await narrowTo(workspace, failure.check.command, run, failing.slice(0, MAX_NARROWED_TESTS))
      : null;
  if (!narrowed && !hangs && seconds > budget.failure) return NO_CLUES;
  const command = narrowed ?? failure.check.command;
  const { records, ranOutOfTime } = await observe(workspace, failure, {
    command,
    seconds: budget.failure,
    stallSeconds: hangs ? budget.stall : null,
  });

  const { loading, tests: watched } = spectraOf(records);
  // Stopped before any test failed, it saw only imports, and those would pass for the failure's lines.
  if (ranOutOfTime && !hangs && failing.length > 0 && !watched.some(({ id, failed }) => failed && id !== null)) {
    context.emit({
      type: "note",
      text: `No coverage: the failure was not reached in ${budget.failure} s under the probes.`,
    });
    return NO_CLUES;
  }
  const tests = watched.filter(({ name }) => !blocked.some((test) => test.name === name));
  const others = run.runner && wantsPassingTests(context, tests) ? await passingTests(context, failure, command) : [];
  const known = new Set(tests.map(({ id }) => id));
  const coverage = rankCoverage(context, failure, {
    loading,
    tests: [...tests, ...others.filter(({ id }) => !known.has(id))],
  });
  const stacks = readStacks(workspace, failure, records, tests);
  return { ...coverage, ...stacks, clues: [...stacks.clues, ...coverage.clues] };
}

function wantsPassingTests({ effort }: DiagnosisContext, tests: readonly WatchedTest[]): boolean {
  const failed = tests.filter((test) => test.failed);
  const lines = placesIn(failed.flatMap(({ steps }) => steps)).filter(({ file }) => !isTestFile(file));
  return lines.length > (effort === "quick" ? FEW_LINES : 1) && tests.length - failed.length < ENOUGH_PASSING_TESTS;
}

/** As many of the suite's passing tests as end within the budget. */
async function passingTests(
  { workspace, effort }: DiagnosisContext,
  failure: Failure,
  watched: Command,
): Promise<WatchedTest[]> {
  const {
    check,
    runs: [run],
  } = failure;
  const checkHasEnough = testsWith("passed", run).length >= ENOUGH_PASSING_TESTS;
  const command = checkHasEnough ? check.command : ((await findSuite(workspace, check.command)) ?? check.command);
  if (showCommand(command) === showCommand(watched)) return [];
  const { others, stall } = BUDGETS[effort];
  const stallSeconds = run.execution.ending.kind === "timed-out" ? stall : null;
  const { records } = await observe(workspace, failure, { command, seconds: others, stallSeconds });
  return spectraOf(records).tests.filter(({ failed }) => !failed);
}

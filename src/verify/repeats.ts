import { type Command, showCommand } from "../core/command.ts";
import { succeeded } from "../core/execution.ts";
import type { Failure } from "../core/failure.ts";
import { overlayPatch } from "../core/patch.ts";
import { type TestResult, type TestRun, testsWith } from "../core/test-run.ts";
import { listOf, unique } from "../core/text.ts";
import { narrowTo } from "../runners/index.ts";
import { failed, type Outcome } from "./outcome.ts";
import { failsAlikeIn, flakyAmong, idsOf, idsWith, outputOf, wasCutOff } from "./results.ts";
import type { Submission } from "./submission.ts";

/**
 * Further runs on each side. A test that fails half the time has got through three runs by now, and each further run
 * halves its chance: to 1 in 128, or 1 in 2,048.
 */
const ROUNDS = { steady: 2, inDoubt: 4 };
const DRAWS_ON_CHANCE =
  /random|\brand\b|shuf|uuid|\btime\.|\bdate(time)?\b|\bnow\(|nanoTime|Millis|clock|thread|sleep|setTimeout|setImmediate|\bgo func|asyncio|concurren|spawn|pid\b|\bhash\(|\bset\(|Hash(Map|Set)|\bmap\[/i;

/** Whether each run of a command showed the bug. */
type Sightings = { without: boolean[]; withPatch: boolean[]; failing: TestRun | null };

/** Repeats the failing tests with and without the patch, since a useless patch passes a flaky test now and then. */
export async function flakinessOf(submission: Submission, failure: Failure): Promise<Outcome | null> {
  const { original } = submission;
  const { command } = failure.check;
  const runs = await original.checkRuns(failure);
  const [first] = runs;
  const excused = new Set([...failure.blockedTests, ...flakyAmong(runs)]);
  const tests = testsWith("failed", first).filter(({ id }) => !excused.has(id));
  const isInDoubt =
    !tests.every((test) => runs.every((run) => failsAlikeIn(run, test))) || (await drawsOnChance(submission, failure));
  if (!isInDoubt && tests.length === 0 && first.loadErrors.length > 0) return null;

  const part = tests.length < first.tests.length ? narrowTo(original.workspace, command, first, tests) : null;
  let seen = await sightings(submission, failure, tests, part ?? command, isInDoubt ? ROUNDS.inDoubt : ROUNDS.steady);
  const isMixed = [seen.without, seen.withPatch].some((side) => new Set(side).size > 1);
  // A test may need its neighbours, to fail or to pass.
  if (part && !isSteady(seen) && !isMixed) seen = await sightings(submission, failure, tests, command, ROUNDS.inDoubt);
  if (isSteady(seen)) return null;

  const flakyTests = idsOf(tests);
  const subject = listOf(flakyTests) || `\`${showCommand(command)}\``;
  const code = seen.failing ? "With the patch" : "On the original code";
  const detail = `${code} ${subject} both passed and failed, so a pass proves nothing; make it repeatable first.`;
  return failed("flaky", detail, { flakyTests, output: outputOf(seen.failing ?? first, tests) });
}

function isSteady({ without, withPatch }: Sightings): boolean {
  return without.every(Boolean) && !withPatch.some(Boolean);
}

async function sightings(
  { original, judged }: Submission,
  { check, runs: [first] }: Failure,
  tests: readonly TestResult[],
  command: Command,
  rounds: number,
): Promise<Sightings> {
  const showsBug = (run: TestRun): boolean => {
    const failing = idsWith("failed", run);
    const isUntold = !succeeded(run.execution) && failing.size === 0;
    return isUntold || run.loadErrors.length > 0 || tests.some(({ id }) => failing.has(id));
  };
  const patched = async (): Promise<TestRun> =>
    (await original.runCheck(overlayPatch(judged, check.files), command)).run;
  const seen: Sightings = { without: [], withPatch: [], failing: null };
  for (let round = 0; round < rounds && (round < 2 || isSteady(seen)); round++) {
    // A hang is too dear to repeat, so the patch is run twice as often.
    const isHang = wasCutOff(first);
    const [run, other] = await Promise.all([patched(), isHang ? patched() : original.repeat(command, round)]);
    if (!isHang) seen.without.push(showsBug(other));
    for (const withPatch of isHang ? [run, other] : [run]) {
      seen.withPatch.push(showsBug(withPatch));
      if (showsBug(withPatch)) seen.failing = withPatch;
    }
  }
  return seen;
}

async function drawsOnChance({ original, judged }: Submission, { runs: [first] }: Failure): Promise<boolean> {
  const harness = await original.harness();
  const files = [...testsWith("failed", first), ...first.loadErrors].flatMap(({ file }) => file ?? []);
  const paths = unique([...files, ...harness.namedByCheck, ...judged.map(({ path }) => path)]);
  return [harness.checkWords.join(" "), ...paths.map((path) => harness.textOf(path))].some((text) =>
    DRAWS_ON_CHANCE.test(text),
  );
}

import { succeeded } from "../../core/execution.ts";
import { type Failure, failingTests } from "../../core/failure.ts";
import { overlayPatch, type Patch, patchKey } from "../../core/patch.ts";
import { type TestResult, type TestRun, testsWith } from "../../core/test-run.ts";
import { readTraces } from "../../languages/traces.ts";
import { narrowTo, runTests } from "../../runners/index.ts";
import { type DiagnosisContext, NO_CLUES, type PartialDiagnosis } from "../clue.ts";
import { blame, type Version } from "./culprit.ts";
import { OlderVersions } from "./older-versions.ts";
import { breakingVersion, newestThat, nextVersion, type VersionStatus } from "./search.ts";

/** In seconds. Most bugs are no regression, so little is spent until some version is seen to pass. */
const BUDGETS = { quick: { beforePass: 2.5, inAll: 15 }, thorough: { beforePass: 20, inAll: 60 } };
const MAX_TESTS = 5;

export async function bisect(
  { workspace, effort, emit }: DiagnosisContext,
  failure: Failure,
): Promise<PartialDiagnosis> {
  const startedAt = performance.now();
  const statuses = new Map<number, VersionStatus>();
  const secondsLeft = (): number =>
    BUDGETS[effort][newestThat("passes", statuses) === null ? "beforePass" : "inAll"] -
    (performance.now() - startedAt) / 1000;

  const { check, runs } = failure;
  const failing = failingTests(failure).slice(0, MAX_TESTS);
  const command = (await narrowTo(workspace, check.command, runs[0], failing)) ?? check.command;
  const tryOut = (patch: Patch): Promise<VersionStatus> =>
    workspace.withFreshCopy(overlayPatch(patch, check.files), async (copy) => {
      const timeoutSeconds = Math.max(secondsLeft(), 0.1);
      return statusOf(
        await runTests(copy, command, { timeoutSeconds, perTestSeconds: timeoutSeconds }),
        failure,
        failing,
      );
    });

  const older = new OlderVersions(workspace, check);
  const commits = await older.commits();
  const versions = new Map<number, Version>([[0, { commit: null, patch: [] }]]);
  // Commits that change only tests, and a clean HEAD, are the same code again.
  const known = new Map<string, VersionStatus>([[patchKey([]), "fails"]]);
  for (let next = nextVersion(statuses, commits.length); next !== null; next = nextVersion(statuses, commits.length)) {
    const commit = commits[next - 1];
    if (!commit) break;
    const patch = await older.patchTo(commit);
    const key = patchKey(patch);
    if (!known.has(key)) emit({ type: "activity", text: `Trying the check at commit ${commit.hash.slice(0, 7)}` });
    const status = known.get(key) ?? (await tryOut(patch));
    // A run that the budget cut short says nothing about its commit.
    if (status !== "passes" && secondsLeft() <= 0) break;
    known.set(key, status);
    statuses.set(next, status);
    versions.set(next, { commit, patch });
  }

  const breaking = breakingVersion(statuses);
  const [good, bad] = breaking === null ? [] : [versions.get(breaking + 1), versions.get(breaking)];
  return good && bad ? blame(workspace, good, bad) : NO_CLUES;
}

function statusOf(run: TestRun, { traces }: Failure, failing: readonly TestResult[]): VersionStatus {
  const passed = new Set(testsWith("passed", run).map(({ id }) => id));
  if (failing.length > 0 ? failing.every(({ id }) => passed.has(id)) : succeeded(run.execution)) return "passes";
  const [then] = readTraces(run.execution.output);
  const isAlike = then ? traces.some(({ errorType }) => errorType === then.errorType) : traces.length === 0;
  return isAlike ? "fails" : "unlike";
}

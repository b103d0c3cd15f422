import { type Command, showCommand } from "../core/command.ts";
import { type Patch, patchKey } from "../core/patch.ts";
import type { Result } from "../core/result.ts";
import { withAcceptance } from "../deliver/acceptance.ts";
import type { Reproduction } from "../reproduce/index.ts";
import { lacksTest, namesNewTest } from "../reproduce/lacks-test.ts";
import { namesFile } from "../reproduce/reproducer.ts";
import { refuseIfNoSourceIsRead } from "../runners/stand-ins/index.ts";
import { readPatchFile, testsOfPatch } from "../verify/index.ts";
import { renderDiff } from "../workspace/diff.ts";
import { uncommittedChanges } from "../workspace/uncommitted.ts";
import { conclude } from "./conclude.ts";
import { type Context, loadRunSetup, onSnapshot, withContext } from "./context.ts";
import { titleOf } from "./fix.ts";
import type { Host } from "./host.ts";
import { withJournal } from "./journal.ts";
import { chooseModels, chooseReviewer, termsOf } from "./models.ts";
import { newRunId, recorded } from "./recorded.ts";
import type { VerifyRequest } from "./request.ts";
import { type ReviewOptions, RunReviews } from "./reviews.ts";
import { withPackages } from "./setup.ts";
import { type Stages, untilTimeLimit } from "./stage-results.ts";
import { reportStage } from "./stages/report.ts";
import { failureIn, runCheck, suiteAsCheck, suiteFor } from "./stages/reproduce.ts";
import { judgeFor, repairByUser } from "./stages/verify.ts";
import { maskBeforeOpening } from "./stored-request.ts";
import { openTranscript } from "./transcript.ts";

/** Judges anyone's patch against the tree without it. The patch is never altered or applied. */
export async function verify(request: VerifyRequest, host: Host): Promise<Result> {
  const { command, issue } = request;
  const setup = await loadRunSetup(request, host);
  const reviewer = setup.settings.review ? await chooseReviewer(setup, host, await chooseModels(setup, host)) : null;
  const terms = termsOf({ ...setup.settings, embeddings: undefined }, [], reviewer);
  const id = newRunId();
  const title = titleOf({ command, issue }, maskBeforeOpening(setup, request, host));
  const row = { id, kind: "verify" as const, folder: setup.project.cwd, title };
  return withJournal(host, (journal) =>
    recorded(journal, { ...row, terms }, host, (host) =>
      withContext(setup, { id, host, command, issue }, async (context) =>
        judge(
          context,
          request,
          reviewer && { model: reviewer, transcript: (await openTranscript(journal, id)).transcript, answers: [] },
        ),
      ),
    ),
  );
}

async function judge(opened: Context, request: VerifyRequest, review: ReviewOptions | null): Promise<Result> {
  const [baseline, diff] = request.patch ? [opened, Buffer.from(request.patch)] : await takeOutUncommitted(opened);
  return withPackages(
    baseline,
    request.command,
    (context) => judgeDiff(context, diff, request, review),
    () => readPatchFile(baseline.workspace, diff),
  );
}

async function judgeDiff(
  context: Context,
  diff: Buffer,
  request: VerifyRequest,
  review: ReviewOptions | null,
): Promise<Result> {
  const patch = await readPatchFile(context.workspace, diff);
  const reproducer = request.reproducer && (await readPatchFile(context.workspace, Buffer.from(request.reproducer)));
  const command = request.command?.length
    ? request.command
    : await suiteAsCheck(context, "Give the failing command after `--`.");

  async function* stages(): Stages {
    context.emit({ type: "stage", stage: "reproduce", detail: showCommand(command) });
    const suite = await suiteFor(context, command);
    const seen = await reproduceFor(context, command, patch, reproducer);
    if (seen.kind === "fails") refuseIfNoSourceIsRead(seen.failure);
    const bug = { report: await reportStage(command, request.issue), suite, ...failureIn(context, command, seen) };
    yield bug;
    if (bug.noFailure) return;
    const reviews = review ? new RunReviews(context, bug, review) : undefined;
    yield { repair: repairByUser(await (await judgeFor(context, bug, { reviews, isUsersPatch: true }))(patch)) };
  }
  return withAcceptance((await conclude(context, await untilTimeLimit(stages()))).result, request.accept);
}

/** Makes HEAD the baseline. The changes come back as a patch file, to meet the rules that any other does. */
async function takeOutUncommitted(context: Context): Promise<[Context, Buffer]> {
  const { snapshot, inventory } = context.workspace;
  const changes = await uncommittedChanges(context.workspace);
  return [onSnapshot(context, snapshot.rewound(changes, inventory)), await renderDiff(changes)];
}

/** Where only a test that the patch brings can show the bug, that test is laid over the original code. */
async function reproduceFor(
  context: Context,
  command: Command,
  patch: Patch,
  reproducer?: Patch,
): Promise<Reproduction> {
  const run = (files: Patch): Promise<Reproduction> =>
    runCheck(context, { command, author: files.length > 0 ? "patch" : "user", files });
  if (reproducer) return run(reproducer);

  const isNewCheck = ({ path, before }: Patch[number]): boolean => !before && namesFile(command, path);
  const tests = await testsOfPatch(patch);
  const mendsCode = tests.length > 0 && patchKey(tests) !== patchKey(patch);
  if (tests.some(isNewCheck) || (mendsCode && (await namesNewTest(command, tests)))) return run(tests);
  const seen = await run([]);
  return mendsCode && lacksTest(seen) ? run(tests) : seen;
}

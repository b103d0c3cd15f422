import { type Command, showCommand } from "../core/command.ts";
import { OutOfTime } from "../core/errors.ts";
import type { Patch } from "../core/patch.ts";
import type { Result } from "../core/result.ts";
import { withAcceptance } from "../deliver/acceptance.ts";
import { isTestFile } from "../languages/test-files.ts";
import type { Model } from "../models/model.ts";
import { type Reproduction, reproduce } from "../reproduce/index.ts";
import { namesFile } from "../reproduce/reproducer.ts";
import { refuseIfNoSourceIsRead } from "../runners/stand-ins/index.ts";
import { readPatchFile } from "../verify/index.ts";
import { renderDiff } from "../workspace/diff.ts";
import { uncommittedChanges } from "../workspace/uncommitted.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { conclude } from "./conclude.ts";
import { type Context, surveySite, withContext } from "./context.ts";
import { chooseModels, termsOf } from "./crew.ts";
import { titleOf } from "./fix.ts";
import type { Host } from "./host.ts";
import { withJournal } from "./journal.ts";
import { openCase } from "./open-case.ts";
import { newRunId, recorded } from "./recorded.ts";
import type { VerifyRequest } from "./request.ts";
import { suiteAsCheck, suiteFor, takeReproduction } from "./stages/reproduce.ts";
import { judgeFor } from "./stages/verify.ts";
import { maskBeforeOpening } from "./stored-request.ts";

/** Judges anyone's patch against the tree without it. The patch is never altered or applied. */
export async function verify(request: VerifyRequest, host: Host): Promise<Result> {
  const { command } = request;
  const site = await surveySite(request, host);
  const reviewers = site.settings.review ? (await chooseModels(site, host)).slice(-1) : [];
  const terms = termsOf({ ...site.settings, embeddings: undefined }, reviewers);
  const id = newRunId();
  const title = titleOf({ command }, maskBeforeOpening(site, request, host));
  const row = { id, kind: "verify" as const, folder: site.project.cwd, title };
  return withJournal(host, (journal) =>
    recorded(journal, { ...row, terms }, host, (host) =>
      withContext(site, { id, host, command }, (context) => judge(context, request, reviewers[0])),
    ),
  );
}

async function judge(context: Context, request: VerifyRequest, reviewer: Model | undefined): Promise<Result> {
  const { workspace, emit } = context;
  const patch = await readPatchFile(
    workspace,
    request.patch ? Buffer.from(request.patch) : await takeOutUncommitted(workspace),
  );
  const reproducer = request.reproducer && (await readPatchFile(workspace, Buffer.from(request.reproducer)));
  const command = request.command?.length
    ? request.command
    : await suiteAsCheck(context, "Give the failing command after `--`.");
  const bug = await openCase(context, command, undefined);
  try {
    emit({ type: "stage", stage: "reproduce", detail: showCommand(command) });
    bug.suite = await suiteFor(context, command);
    const seen = await reproduceFor(context, command, patch, reproducer);
    if (seen.kind === "fails") refuseIfNoSourceIsRead(seen.failure);
    takeReproduction(context, bug, command, seen);
    if (!bug.noFailure) {
      const judge = await judgeFor(context, bug, bug.failure, { reviewer });
      const judgement = await judge(patch);
      bug.repair = { ...bug.repair, attempts: [{ by: "user", summary: "", judgement }] };
    }
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    bug.repair = { ...bug.repair, stopReason: error.message, stoppedBy: "limit" };
  }
  return withAcceptance((await conclude(context, bug)).result, request.accept);
}

/** Leaves HEAD as the baseline. The changes come back as a patch file, to meet the rules that any other does. */
async function takeOutUncommitted(workspace: Workspace): Promise<Buffer> {
  const changes = await uncommittedChanges(workspace);
  workspace.snapshot = workspace.snapshot.rewound(changes, workspace.inventory.ignoredFolders);
  return renderDiff(changes);
}

/** Where only a test that the patch brings can show the bug, that test is laid over the original code. */
async function reproduceFor(
  { workspace, settings }: Context,
  command: Command,
  patch: Patch,
  reproducer?: Patch,
): Promise<Reproduction> {
  const run = (files: Patch): Promise<Reproduction> =>
    reproduce(
      workspace,
      { command, author: files.length > 0 ? "patch" : "user", files },
      settings.commandTimeout ?? null,
    );
  if (reproducer) return run(reproducer);

  const isNewCheck = ({ path, before }: Patch[number]): boolean => !before && namesFile(command, path);
  const tests = patch.filter((change) => change.after && isTestFile(change.path));
  if (tests.some(isNewCheck)) return run(tests);
  const seen = await run([]);
  return seen.kind === "passes" && tests.length > 0 && tests.length < patch.length ? run(tests) : seen;
}

import { addAbortListener } from "node:events";
import { showCommand } from "../core/command.ts";
import { SetupError } from "../core/errors.ts";
import type { Failure } from "../core/failure.ts";
import type { Verify } from "../core/judgement.ts";
import type { StaticChecks } from "../inspect/static-checks.ts";
import type { Model } from "../models/model.ts";
import type { Assignment, Referee } from "../repair/agent/assignment.ts";
import type { Transcript } from "../repair/agent/transcript.ts";
import { reproduce } from "../reproduce/index.ts";
import { freezeReproducer } from "../reproduce/reproducer.ts";
import type { Case } from "./case.ts";
import type { Context } from "./context.ts";
import { chooseSearchEngine } from "./search-engine.ts";
import { indexOptions } from "./stages/diagnose.ts";
import { verifierFor } from "./stages/verify.ts";

const RELATED_PLACES = 8;

type Parts = {
  failure: Failure | null;
  leads: readonly string[];
  transcript: Transcript;
  verify: Verify;
  reviewer: Model | undefined;
  staticChecks: StaticChecks;
};

/** Hands the agent the other stages, as functions. */
export function assignmentFor(context: Context, bug: Case, parts: Parts): Assignment {
  const { workspace, settings, emit } = context;
  const index = indexOptions(context);
  const retrieval = (): Promise<typeof import("../diagnose/retrieve/index.ts")> =>
    import("../diagnose/retrieve/index.ts");
  return {
    workspace,
    report: bug.report,
    diagnosis: bug.diagnosis,
    leads: parts.leads,
    suite: bug.suite,
    allowTestEdits: settings.allowTestEdits ?? false,
    commandTimeoutSeconds: settings.commandTimeout ?? null,
    newReferee: () => newReferee(context, bug, parts),
    staticChecks: parts.staticChecks,
    async findRelated(question) {
      const answers = await (await retrieval()).answerQuestion({ ...index, question, limit: RELATED_PLACES });
      return answers.map(({ file, line, signature }) => `${file}:${line}: ${signature}`);
    },
    mapRepository: async (focus, tokens) => (await retrieval()).repositoryMap({ ...index, focus, tokens }),
    searchEngine: chooseSearchEngine(settings),
    approved: settings.approve ?? [],
    confirm: (question) => confirmInTime(context, question),
    budget: bug.budget,
    transcript: parts.transcript,
    emit,
  };
}

/** The run's time limit holds even while nobody answers. */
function confirmInTime({ host, workspace: { signal } }: Context, question: string): Promise<boolean> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const listening = addAbortListener(signal, () => reject(signal.reason));
    host
      .confirm(question, signal)
      .then(resolve, reject)
      .finally(() => listening[Symbol.dispose]());
  });
}

function newReferee(context: Context, bug: Case, parts: Parts): Referee {
  const { workspace, settings, emit } = context;
  const seconds = settings.commandTimeout ?? null;
  let failure = parts.failure;
  let { verify } = parts;
  const adopt = (frozen: Failure): void => {
    failure = { ...frozen, replaces: failure ?? undefined };
    verify = verifierFor(context, bug, failure, parts);
    bug.failure ??= failure;
  };

  return {
    get failure() {
      return failure;
    },
    verify: (patch) => verify(patch),
    async reproduce(command, work) {
      if (failure?.check.author === "user") {
        const reason = `The user's command, \`${showCommand(failure.check.command)}\`, already fails and stays the check. Tests that you add are kept with the patch.`;
        return { kind: "refused", reason, output: "" };
      }
      emit({ type: "stage", stage: "reproduce", detail: showCommand(command) });
      const outcome = await freezeReproducer(workspace, bug.report, { command, work }, seconds);
      if (outcome.kind === "frozen") adopt(outcome.failure);
      return outcome;
    },
    async restore(check) {
      const seen = await reproduce(workspace, check, seconds);
      if (seen.kind === "fails") return adopt(seen.failure);
      throw new SetupError(
        "The run's reproducer no longer fails on this project.",
        "If the bug is still there, start a new run.",
      );
    },
  };
}

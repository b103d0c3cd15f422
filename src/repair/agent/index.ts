import { OutOfTime, SetupError } from "../../core/errors.ts";
import type { Attempt, Repair } from "../../core/judgement.ts";
import { type Patch, patchKey } from "../../core/patch.ts";
import { type Model, ModelOutage } from "../../models/model.ts";
import type { Assignment } from "./assignment.ts";
import { converse } from "./loop.ts";
import { handoverSections } from "./prompts/brief.ts";
import { fitSections } from "./prompts/section.ts";
import { resumeMessage } from "./prompts/system.ts";
import { type Role, Session } from "./session.ts";
import type { Ending } from "./tools/tool.ts";

export type Crew = {
  /** Each takes over from a brief when the one before it has failed. */
  models: readonly Model[];
  /** How many independent repairs race. */
  candidates: number;
  /** Set when a person takes up a run that had ended. */
  resumed: { answer: string | null } | null;
};

const HANDOVER_BYTES = 12_000;

/** Repairs with a model. When time runs out or the provider fails, it still returns what was tried. */
export async function repairByModel(assignment: Assignment, crew: Crew): Promise<Repair> {
  const sessions: Session[] = [];
  const names = Array.from({ length: crew.candidates }, (_, index) =>
    crew.candidates > 1 ? `candidate-${index + 1}` : "main",
  );
  const races = names.map((name) => relay(assignment, crew, name, sessions));
  const endings = (await Promise.allSettled(races)).flatMap((race) => {
    if (race.status === "fulfilled") return [race.value];
    // A quota that one candidate runs into must not cost the patch of another.
    if (!(race.reason instanceof SetupError) || !sessions.some(isVerified)) throw race.reason;
    assignment.emit({ type: "warning", text: race.reason.message });
    return [];
  });

  const ending =
    endings.find(({ question }) => question) ?? endings.find(({ by }) => by === "outage") ?? (endings[0] as Ending);
  const attempts = sessions.flatMap((session) => session.attempts);
  return {
    attempts,
    stopReason: ending.reason,
    stoppedBy: ending.by,
    question: ending.question,
    draft: draftOf(sessions, attempts),
    ruledOut: [],
  };
}

/** One candidate: the cheapest model first, then each stronger one. */
async function relay(
  assignment: Assignment,
  { models, candidates, resumed }: Crew,
  name: string,
  sessions: Session[],
): Promise<Ending> {
  let handover: string | undefined;
  for (const [rank, model] of models.entries()) {
    const isLast = rank === models.length - 1;
    const maxSteps = isLast ? undefined : Math.ceil(assignment.budget.limits.maxSteps / candidates / models.length);
    const role: Role = { thread: rank === 0 ? name : `${name}+${rank}`, model, maxSteps, handover };
    const session = new Session(assignment, role, assignment.newReferee(), converse);
    sessions.push(session);

    const hasSuccessor = assignment.transcript.entriesOf(`${name}+${rank + 1}`).length > 0;
    const ending = hasSuccessor ? null : await run(session, resumed);
    const isSettled = ending?.by === (session.isAnswering ? "model" : "verifier");
    const isOver = isLast || assignment.budget.isSpent || assignment.workspace.signal.aborted;
    if (ending && (isSettled || isOver || sessions.some(isVerified))) return ending;
    assignment.emit({ type: "note", text: `${models[rank + 1]?.id} takes over from ${model.id}.` });
    const sections = await handoverSections(session, ending ?? session.history.ending);
    handover = fitSections(sections, HANDOVER_BYTES, assignment.workspace.mask).replace(/^# /gm, "## ");
  }
  throw new Error("A crew needs a model.");
}

async function run(session: Session, resumed: Crew["resumed"]): Promise<Ending> {
  const { history, referee, workspace } = session;
  try {
    if (history.check) await referee.restore(history.check);
    if (resumed && (history.hasBegun || resumed.answer)) session.pendingAnswer = resumeMessage(resumed.answer);
    return await session.run();
  } catch (error) {
    if (error instanceof ModelOutage) return { by: "outage", reason: error.message };
    if (workspace.signal.reason instanceof OutOfTime) return { by: "limit", reason: workspace.signal.reason.message };
    throw error;
  }
}

function isVerified({ attempts }: Session): boolean {
  return attempts.some(({ judgement }) => judgement.verdict === "verified");
}

/** Edits that were never submitted. */
function draftOf(sessions: readonly Session[], attempts: readonly Attempt[]): Patch | undefined {
  const submitted = new Set(attempts.map(({ judgement }) => patchKey(judgement.patch)));
  return sessions.findLast(({ work }) => work.length > 0 && !submitted.has(patchKey(work)))?.work;
}

import { messageOf, OutOfTime, SetupError } from "../../../core/errors.ts";
import { overlayPatch } from "../../../core/patch.ts";
import type { CounterTest, Opinion } from "../../../core/review.ts";
import { type Model, ModelOutage } from "../../../models/model.ts";
import type { ReviewSubject } from "../../../verify/review.ts";
import type { Assignment } from "../assignment.ts";
import { runSession } from "../loop.ts";
import { type Briefing, Session } from "../session.ts";
import { reviewerPrompt, reviewSections } from "./prompts.ts";
import { reviewerTools, type TryTest } from "./tools.ts";

const MAX_STEPS = 10;

export type ReviewOrder = {
  model: Model;
  thread: string;
  subject: ReviewSubject;
  tryTest: TryTest;
  /** The run's earlier counter-tests, and what the user has said since the report. */
  tests: readonly CounterTest[];
  answers: readonly string[];
};

/** One reviewer's conversation. Whatever cuts it short, the patch keeps the verdict that it had. */
export async function reviewByModel(assignment: Assignment, order: ReviewOrder): Promise<Opinion> {
  const { model, thread, subject, tryTest } = order;
  const { patch, disputed, workspace } = subject;
  const found: CounterTest[] = [];
  const briefing: Briefing = {
    system: reviewerPrompt(MAX_STEPS),
    tools: reviewerTools(patch, tryTest, (test) => found.push(test)),
    sections: (session) => reviewSections(session, subject, order),
    work: disputed.reduce((sum, { files }) => overlayPatch(sum, files), patch),
    lastCalls: "refute or let_stand",
  };
  try {
    const role = { thread, model, briefing, maxSteps: MAX_STEPS };
    const { by, reason } = await runSession(new Session(assignment, role, assignment.target));
    if (found[0]) return { kind: "refuted", test: found[0] };
    return { kind: by === "model" ? "stands" : "unfinished", reason };
  } catch (error) {
    const cause = workspace.signal.reason instanceof OutOfTime ? workspace.signal.reason : error;
    const isExpected = [OutOfTime, ModelOutage, SetupError].some((kind) => cause instanceof kind);
    if (isExpected) return { kind: "unfinished", reason: messageOf(cause) };
    throw error;
  }
}

import type { Result } from "../core/result.ts";
import { readRequest } from "../run/journal.ts";
import type { StoredRequest } from "../run/request.ts";
import type { OpenQuestion, SourceExcerpt } from "../store/documents.ts";
import type { Journal, RunRow } from "../store/journal.ts";
import { type Timeline, timelineOf } from "./timeline.ts";

/** A live run as it can be steered. `questions` leaves out those that have an answer on its way. */
type Steering = { liveKey: string; questions: OpenQuestion[]; isCancelling: boolean };

/** All that the journal knows of one run. */
export type RunRecord = {
  row: RunRow;
  request: StoredRequest | null;
  result: Result | null;
  excerpts: SourceExcerpt[];
  timeline: Timeline;
  steering: Steering | null;
};

/** A run's clock moves on this often while the run says nothing. */
const CLOCK_MILLISECONDS = 5000;

export async function readRun(journal: Journal, row: RunRow): Promise<RunRecord> {
  const { id, state } = row;
  return {
    row,
    request: await readRequest(journal, id),
    result: state === "finished" ? await journal.get(id, "result") : null,
    excerpts: (await journal.get(id, "excerpts")) ?? [],
    timeline: timelineOf(await journal.read(id, "events"), state === "running" ? Date.now() : null),
    steering: await steeringOf(journal, row),
  };
}

export async function steeringOf(journal: Journal, { id, state }: RunRow): Promise<Steering | null> {
  const live = state === "running" && (await journal.get(id, "sitting"));
  if (!live) return null;
  const orders = (await journal.read(id, "orders")).filter((order) => order.sitting === live.key);
  const answered = new Set(orders.map((order) => order.type === "answer" && order.question));
  const isCancelling = orders.some(({ type }) => type === "cancel");
  const questions = live.questions.filter(({ key }) => !isCancelling && !answered.has(key));
  return { liveKey: live.key, questions, isCancelling };
}

/** Changes whenever the run's page would, and costs far less than reading the run. */
export async function versionOf(journal: Journal, { id, state }: RunRow): Promise<string> {
  const clock = state === "running" ? Math.floor(Date.now() / CLOCK_MILLISECONDS) : 0;
  return `W/"${[state, await journal.sizeOf(id), clock].join("-")}"`;
}

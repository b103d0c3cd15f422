import type { Suspect } from "../core/diagnosis.ts";
import type { Stage } from "../core/events.ts";
import { NO_USAGE, type Usage } from "../core/usage.ts";
import type { TimedEvent } from "../store/documents.ts";

type ResultEvent = Extract<TimedEvent, { type: "tool-result" }>;

/** An event, with its result if it is a tool call. Times are seconds of work: the time before a resume is left out. */
export type TimelineEntry = {
  position: number;
  event: TimedEvent;
  at: number;
  result?: ResultEvent & { seconds: number };
};

type StageSpan = { stage: Stage; from: number; to: number };

export type Timeline = {
  entries: TimelineEntry[];
  spans: StageSpan[];
  seconds: number;
  usage: Usage;
  suspects: Suspect[];
};

/** `now` is null for a run that is over. */
export function timelineOf(events: readonly TimedEvent[], now: number | null): Timeline {
  const entries = withResults(timed(events));
  const last = events.at(-1);
  const idle = now !== null && last ? Math.max(0, now - Date.parse(last.at)) / 1000 : 0;
  const seconds = entries.reduce((most, { at, result }) => Math.max(most, at + (result?.seconds ?? 0)), 0) + idle;
  return {
    entries: entries.filter(isWorthShowing),
    spans: spansOf(entries, seconds),
    seconds,
    usage: events.findLast((event) => event.type === "reply")?.total ?? NO_USAGE,
    suspects: events.findLast((event) => event.type === "suspects")?.suspects ?? [],
  };
}

function timed(events: readonly TimedEvent[]): TimelineEntry[] {
  let [at, previous] = [0, 0];
  return events.map((event, position) => {
    const time = Date.parse(event.at);
    if (position > 0 && event.type !== "started") at += Math.max(0, time - previous) / 1000;
    previous = time;
    return { position, event, at };
  });
}

/** Agents that work side by side may use the same ids for their calls. */
function withResults(entries: readonly TimelineEntry[]): TimelineEntry[] {
  const calls = new Map<string, TimelineEntry>();
  return entries.filter((entry) => {
    const { event, at } = entry;
    if (event.type === "tool-call") calls.set(`${event.thread} ${event.id}`, entry);
    if (event.type !== "tool-result") return true;
    const call = calls.get(`${event.thread} ${event.id}`);
    if (call) call.result = { ...event, seconds: at - call.at };
    return !call;
  });
}

/** A model's repair goes on after a rejection with no new stage event, so its next call marks the return. */
function spansOf(entries: readonly TimelineEntry[], seconds: number): StageSpan[] {
  const spans: StageSpan[] = [];
  for (const { event, at } of entries) {
    const stage = event.type === "stage" ? event.stage : event.type === "tool-call" ? "repair" : null;
    const current = spans.at(-1);
    if (stage === null || stage === current?.stage) continue;
    if (current) current.to = at;
    spans.push({ stage, from: at, to: seconds });
  }
  return spans;
}

function isWorthShowing({ event, position }: TimelineEntry): boolean {
  if (event.type === "reply") return event.text.trim() !== "";
  return event.type === "started" ? position > 0 : event.type !== "suspects" || event.suspects.length > 0;
}

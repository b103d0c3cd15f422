import { describeCall, describeTerms, type RunEvent, type Stage } from "../core/events.ts";
import { markOf } from "../core/judgement.ts";
import { clip, firstLine, lastLines } from "../core/text.ts";

const MAX_LENGTH = 160;

const DOING: Record<Stage, string> = {
  reproduce: "Reproducing",
  diagnose: "Diagnosing",
  repair: "Repairing",
  verify: "Verifying",
  deliver: "Delivering",
};

/** An event as one plain line of progress, or null if it says nothing of that. */
export function eventText(event: RunEvent): string | null {
  const text = wordsFor(event);
  if (event.type === "started") return text;
  return text ? clip(firstLine(text), MAX_LENGTH) : null;
}

function wordsFor(event: RunEvent): string | null {
  switch (event.type) {
    case "started":
      return `Run ${event.id} · ${describeTerms(event)}`;
    case "stage":
      return [DOING[event.stage], event.detail].filter(Boolean).join(": ");
    case "note":
    case "warning":
      return event.text;
    case "activity":
      return lastLines(event.text, 1);
    case "tool-call":
      return describeCall({ name: event.tool, input: event.input });
    case "check":
      return `${markOf(event.check)} ${event.check.name}`;
    default:
      return null;
  }
}

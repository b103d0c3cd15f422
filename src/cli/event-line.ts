import { placeOf } from "../core/diagnosis.ts";
import { describeCall, describeTerms, type RunEvent } from "../core/events.ts";
import { clip, firstLine, printable } from "../core/text.ts";
import { describeUsage, type Palette, paintedMark } from "./style.ts";

const MAX_REMARK_LENGTH = 160;

/** An event as one line of progress, or null if it is not worth one. `withUsage` where no status line shows that. */
export function eventLine(event: RunEvent, colours: Palette, withUsage: boolean): string | null {
  const { bold, dim, yellow, cyan } = colours;
  const who = event.thread && event.thread !== "main" ? dim(`[${event.thread}] `) : "";
  const brief = (text: string): string => printable(clip(firstLine(text), MAX_REMARK_LENGTH));
  switch (event.type) {
    case "started":
      return `${dim(`run ${event.id} ·`)} ${printable(describeTerms(event))}`;
    case "stage":
      return `${bold(cyan(event.stage))} ${brief(event.detail)}`.trimEnd();
    case "note":
      return `  ${who}${printable(event.text)}`;
    case "warning":
      return `  ${who}${yellow(`! ${printable(event.text)}`)}`;
    case "suspects": {
      const [first] = event.suspects;
      return first ? `  likeliest: ${brief(`${placeOf(first)} (${first.why[0]})`)}` : null;
    }
    case "reply": {
      const parts = [event.text && brief(event.text), withUsage && `[${describeUsage(event.total)}]`].filter(Boolean);
      return parts.length > 0 ? `  ${who}${dim(parts.join(" "))}` : null;
    }
    case "tool-call":
      return `  ${who}→ ${brief(describeCall({ name: event.tool, input: event.input }))}`;
    case "tool-result":
      return event.ok ? null : `    ${who}${dim(brief(event.output))}`;
    case "check":
      return `  ${paintedMark(event.check, colours)} ${event.check.name}`;
    case "approval": {
      const kinds = event.kinds.join(", ");
      const flags = event.kinds.map((kind) => `--approve ${kind}`).join(" ");
      return `    ${who}${yellow(event.isAllowed ? `approved: ${kinds}` : `not approved: ${kinds} (${flags} would allow it)`)}`;
    }
    case "approval-asked":
    case "spent":
    case "activity":
      return null;
  }
}

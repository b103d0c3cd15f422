import { createHash } from "node:crypto";
import { showCommand } from "../../core/command.ts";
import { placeOf } from "../../core/diagnosis.ts";
import { describeCall } from "../../core/events.ts";
import { patchKey } from "../../core/patch.ts";
import { testsWith } from "../../core/test-run.ts";
import { isTestFile } from "../../languages/test-files.ts";
import type { ToolCall } from "../../models/model.ts";
import type { Session } from "./session.ts";
import type { SessionEnd } from "./transcript.ts";

const WARN_AT = 3;
const STOP_AT = 6;
const WARNING = "You are going in circles: you have repeated this step, and nothing has come of it.";
const GIVE_UP = "give_up and say what you need to know";
/** What differs between two runs that went the same way: durations, addresses, clock times and darn's own file names. */
const NOISE = /\d+\.\d+|\d+ ?ms|0x[\da-f]{6,}|\d\d:\d\d:\d\d|output-\d+/g;

/** Notices a model that keeps arriving where it has already been. */
export class LoopDetector {
  private readonly visits = new Map<string, number>();
  private lastWork: string;
  /** The same call twice running is a repeat whatever it prints. */
  private streak = { call: "", length: 0 };
  private hasWarned = false;

  constructor(private readonly session: Session) {
    this.lastWork = patchKey(session.work);
    this.visits.set(this.lastWork, 1);
  }

  /** `work` is the key of the patch after the call, so that running the tests again after an edit is no repeat. */
  note(call: ToolCall, output: string, work: string): { warning?: string; ending?: SessionEnd } {
    const step = call.name === "submit" ? [call.name] : [call.name, call.input, output.replace(NOISE, "")];
    const keys = [
      createHash("sha1")
        .update(JSON.stringify([work, step]))
        .digest("hex"),
      ...(work === this.lastWork ? [] : [work]),
    ];
    this.lastWork = work;
    for (const key of keys) this.visits.set(key, (this.visits.get(key) ?? 0) + 1);
    const asked = JSON.stringify([work, call.name, call.input]);
    this.streak = { call: asked, length: asked === this.streak.call ? this.streak.length + 1 : 1 };
    const visits = Math.max(this.streak.length, ...keys.map((key) => this.visits.get(key) ?? 0));

    if (visits >= STOP_AT) {
      const reason = `The model was going in circles: it came to \`${describeCall(call)}\` ${visits} times and got no further.`;
      return { ending: { by: "circles", reason, question: questionFor(this.session), isStuck: true } };
    }
    if (visits < WARN_AT || this.hasWarned) return {};
    this.hasWarned = true;
    this.session.emit({ type: "warning", text: "The model is going in circles, and has been told so." });
    return {
      warning: `${WARNING} Try something different, or call ${this.session.role.briefing?.lastCalls ?? GIVE_UP}.`,
    };
  }
}

/** What a person could say that would most help a model that is stuck. */
function questionFor({ failure, assignment, work }: Session): string {
  if (!failure) return "Which input or steps show the bug, and what should happen instead?";
  const [suspect] = assignment.diagnosis.suspects;
  const subject = testsWith("failed", failure.runs[0])[0]?.name ?? showCommand(failure.check.command);
  const place = work.find(({ path, before }) => before && !isTestFile(path))?.path ?? (suspect && placeOf(suspect));
  return place
    ? `Is ${place} the right place to make \`${subject}\` pass, and what should the code there do for that input?`
    : `Which code does \`${subject}\` check, and what should that code do?`;
}

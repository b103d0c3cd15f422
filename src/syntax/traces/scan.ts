import type { Frame, Trace } from "../../core/report.ts";
import { clip, firstLine } from "../../core/text.ts";

/** A match of one pattern. `before` and `after` are the nearest of the text between it and its neighbours. */
export type Mark<Kind> = { kind: Kind; parts: Partial<Record<string, string>>; before: string; after: string };

const CONTEXT = 1000;
const MAX_MESSAGE_LENGTH = 500;

/**
 * The matches of several global patterns, in order. Of two that overlap the earlier stands, then the one listed first.
 * Readers work from marks rather than lines, so a trace reads the same behind any prefix and with its line breaks lost.
 */
export function scan<Kind extends string>(text: string, patterns: Record<Kind, RegExp>): Mark<Kind>[] {
  const found = (Object.keys(patterns) as Kind[])
    .flatMap((kind) => Array.from(text.matchAll(patterns[kind]), (match) => ({ kind, match })))
    .sort((a, b) => a.match.index - b.match.index);
  const marks: Mark<Kind>[] = [];
  let end = 0;
  for (const { kind, match } of found) {
    if (match.index < end) continue;
    const previous = marks.at(-1);
    if (previous) previous.after = previous.after.slice(0, match.index - end);
    const before = text.slice(Math.max(end, match.index - CONTEXT), match.index);
    end = match.index + match[0].length;
    marks.push({ kind, parts: match.groups ?? {}, before, after: text.slice(end, end + CONTEXT) });
  }
  return marks;
}

/** What stands before a mark on its own line. */
export function leadOf({ before }: Mark<string>): string {
  return before.slice(before.lastIndexOf("\n") + 1);
}

/** What follows a mark on its own line, without the colon that introduces it. */
export function messageAfter({ after }: Mark<string>): string {
  return clip(firstLine(after.split("\n", 1).join("").replace(/^:/, "")), MAX_MESSAGE_LENGTH);
}

export function frameAt({ parts }: Mark<string>, more: Partial<Frame> = {}): Frame {
  return { file: parts.file ?? "", line: Number(parts.line), functionName: parts.name ?? null, code: null, ...more };
}

/** Collects traces of the kind that name the error first and list frames innermost first. */
export class TraceList {
  private readonly chains: Trace[][] = [];

  get current(): Trace | undefined {
    return this.chains.at(-1)?.at(-1);
  }

  begin(errorType: string | null, message: string, { isCause = false } = {}): Trace {
    const trace: Trace = { errorType, message, frames: [] };
    if (!isCause || !this.chains.at(-1)?.push(trace)) this.chains.push([trace]);
    return trace;
  }

  /** People also paste frames without the error above them. */
  add(frame: Frame): void {
    (this.current ?? this.begin(null, "")).frames.push(frame);
  }

  /** A cause comes before the error that wraps it, as Python prints them. */
  finish(): Trace[] {
    return this.chains.flatMap((chain) => chain.toReversed()).filter((trace) => trace.frames.length > 0);
  }
}

import { anyOf } from "../core/text.ts";
import { allFacts } from "../languages/index.ts";

/** A stretch of a log around a failure. One of kind `stack` has frames, and so outranks any other. */
export type Excerpt = { kind: "stack" | "error"; text: string; signature: string; order: number };

const STACK_LINE = anyOf(allFacts(({ traces }) => traces?.line));
const ERROR_LINE =
  /Error\b|Exception\b|\berror(?:[:[\]]| TS| {2})|ERROR|FATAL|\bFAIL|\bnot ok \d|\bpanic|npm ERR!|[✖✕×●] |\.\w{1,4}(?::\d+:\d|: line \d)/;
const EITHER = anyOf([STACK_LINE, ERROR_LINE]);
/** Test runners print a diff or a listing between an error and its frames. */
const LINES_BEFORE = { stack: 25, error: 3 };
const LINES_AFTER = { stack: 25, error: 8 };
/** A longer excerpt is ended at its next ordinary line, and one twice as long at once. */
const LONG_EXCERPT = 100_000;
const MAX_SIGNATURE_LENGTH = 20_000;

type OpenExcerpt = Pick<Excerpt, "kind"> & { lines: string[]; marked: string; length: number; quietLines: number };

/** Picks the stretches that tell of a failure out of a log as it streams past. */
export class ExcerptFinder {
  private recent: string[] = [];
  private open: OpenExcerpt | null = null;
  private count = 0;

  constructor(private readonly found: (excerpt: Excerpt) => void) {}

  add(piece: string): void {
    const text = piece.endsWith("\n") ? piece.slice(0, -1) : piece;
    if (this.open || EITHER.test(text)) for (const line of text.split("\n")) this.addLine(line);
    else this.recent = [...this.recent, ...endOf(text, LINES_BEFORE.stack)].slice(-LINES_BEFORE.stack);
  }

  finish(): void {
    if (!this.open) return;
    const { kind, lines, marked } = this.open;
    this.found({
      kind,
      text: lines.join("\n"),
      signature: marked.replace(/(?<!\.\w{1,4}:|line |\d)\d+/g, ""),
      order: this.count++,
    });
    this.open = null;
  }

  private addLine(line: string): void {
    const kind = STACK_LINE.test(line) ? "stack" : ERROR_LINE.test(line) ? "error" : null;
    // Noise must not swallow the start of a trace.
    if (kind === "stack" && this.open?.kind === "error") this.finish();
    if (kind)
      this.open ??= { kind, lines: this.recent.slice(-LINES_BEFORE[kind]), marked: "", length: 0, quietLines: 0 };
    if (this.open) this.extend(this.open, line, kind);
    if (this.recent.push(line) > LINES_BEFORE.stack) this.recent.shift();
  }

  private extend(open: OpenExcerpt, line: string, kind: Excerpt["kind"] | null): void {
    open.lines.push(line);
    open.length += line.length + 1;
    open.quietLines = kind === open.kind ? 0 : open.quietLines + 1;
    if (kind === open.kind && open.marked.length < MAX_SIGNATURE_LENGTH) open.marked += line;
    const isLong = open.length > LONG_EXCERPT * (open.quietLines > 3 ? 1 : 2);
    if (open.quietLines >= LINES_AFTER[open.kind] || isLong) this.finish();
  }
}

/** The last lines. Most of a long log is quiet, and splitting all of it would be a third of the time. */
function endOf(text: string, lines: number): string[] {
  let start = text.length;
  for (let found = 0; found < lines && start > 0; found++) start = text.lastIndexOf("\n", start - 1);
  return text.slice(start > 0 ? start + 1 : 0).split("\n");
}

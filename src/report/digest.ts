import type { Report } from "../core/report.ts";
import { clip, headAndTail } from "../core/text.ts";
import { distinctTraces, readTraces } from "../languages/traces.ts";
import { unwrapLog } from "../syntax/traces/unwrap.ts";
import { type Excerpt, ExcerptFinder } from "./excerpts.ts";

export const MAX_CHARACTERS = 24_000;

const HEAD_CHARACTERS = 6000;
const TAIL_CHARACTERS = 3000;
const MAX_EXCERPT_LENGTH = 5000;
const MAX_SHOWN_LINE_LENGTH = 1000;
/** Of each kind, this many of the first distinct excerpts are kept, and as many of the last. */
const KEPT = 20;
const MAX_TRACES = 200;
const GAP = "\n[…]\n";

/** A long report reduced to its start, its failures and its end, in bounded memory. */
export class Digest {
  isEmpty = true;
  private head = "";
  private tail = "";
  private readonly kept = { stack: new Map<string, Excerpt>(), error: new Map<string, Excerpt>() };
  private readonly finder = new ExcerptFinder((excerpt) => this.keep(excerpt));

  add(piece: string): void {
    this.isEmpty &&= !piece.trim();
    if (this.head.length < HEAD_CHARACTERS) this.head = (this.head + piece).slice(0, HEAD_CHARACTERS);
    this.tail = (this.tail + piece).slice(-TAIL_CHARACTERS);
    this.finder.add(piece);
  }

  finish(): Pick<Report, "text" | "traces"> {
    this.finder.finish();
    // Errors early in a log were often survived, so the last ones come first.
    const excerpts = [this.kept.stack, this.kept.error].flatMap((kept) => [...kept.values()].reverse());
    const read = excerpts.map((excerpt) => ({ ...excerpt, traces: readTraces(excerpt.text) }));
    const ranked = [
      ...read.filter(({ traces }) => traces.length > 0),
      ...read.filter(({ traces }) => traces.length === 0),
    ];
    return {
      text: this.summarise(ranked),
      traces: distinctTraces(ranked.flatMap(({ traces }) => traces)).slice(0, MAX_TRACES),
    };
  }

  /** Failures that differ only in their numbers are one failure, at the place where it came last. */
  private keep(excerpt: Excerpt): void {
    const kept = this.kept[excerpt.kind];
    kept.delete(excerpt.signature);
    kept.set(excerpt.signature, excerpt);
    if (kept.size > 2 * KEPT) kept.delete([...kept.keys()][KEPT] ?? "");
  }

  private summarise(bestFirst: readonly Excerpt[]): string {
    const head = tidy(this.head.slice(0, this.head.lastIndexOf("\n") + 1 || undefined));
    const tail = tidy(this.tail.slice(this.tail.trimEnd().indexOf("\n") + 1));
    let room = MAX_CHARACTERS - head.length - tail.length - GAP.length;
    const shown = bestFirst.flatMap(({ text, order }) => {
      const short = headAndTail(tidy(text), MAX_EXCERPT_LENGTH);
      if (short.length + GAP.length > room || head.includes(short) || tail.includes(short)) return [];
      room -= short.length + GAP.length;
      return [{ short, order }];
    });
    return [head, ...shown.sort((a, b) => a.order - b.order).map(({ short }) => short), tail].join(GAP);
  }
}

function tidy(text: string): string {
  const lines = unwrapLog(text.toWellFormed()).trimEnd().split("\n");
  return lines.map((line) => clip(line, MAX_SHOWN_LINE_LENGTH)).join("\n");
}

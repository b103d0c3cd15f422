import { SetupError } from "../core/errors.ts";
import type { Report } from "../core/report.ts";
import { readTraces } from "../languages/traces.ts";
import { asOnTerminal, unwrapLog } from "../syntax/traces/unwrap.ts";
import { Digest, MAX_CHARACTERS } from "./digest.ts";
import { type ReportSource, readPieces } from "./source.ts";

/** Reads an issue, a trace or a log, and makes it clean and short enough for a model to read. */
export async function readReport(source: ReportSource): Promise<Pick<Report, "text" | "traces">> {
  const digest = new Digest();
  let whole = "";
  for await (const piece of readPieces(source)) {
    const plain = asOnTerminal(piece);
    digest.add(plain);
    if (whole.length <= MAX_CHARACTERS) whole += plain;
  }
  if (digest.isEmpty) throw new SetupError("The report is empty.", "Give a description of the bug, a trace or a log.");
  if (whole.length > MAX_CHARACTERS) return digest.finish();

  const traces = readTraces(whole);
  // Without a trace it is no log, and what looks like a prefix may be the very data that the report is about.
  const text = traces.length > 0 ? unwrapLog(whole) : whole;
  return { text: text.replace(/^\n+/, "").trimEnd(), traces };
}

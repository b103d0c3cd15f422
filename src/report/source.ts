import { createReadStream, existsSync, statSync } from "node:fs";
import { Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { messageOf, SetupError } from "../core/errors.ts";

export type ReportSource = { file: string } | { stream: Readable } | { text: string };

const MAX_MEGABYTES = 200;
const MAX_BYTES = MAX_MEGABYTES * 2 ** 20;
const PIECE_LENGTH = 2 ** 16;
/** A line longer than this is broken, so that memory stays bounded. */
const MAX_LINE_LENGTH = 2 ** 18;
/** The share of control codes above which the start of a file is not text. NUL is let through, as terminals log it. */
const MAX_CONTROL_CODES = 0.03;

/** The report's text in pieces of bounded size that end at line ends. */
export async function* readPieces(source: ReportSource): AsyncGenerator<string> {
  let decoder = new StringDecoder();
  let bytes = 0;
  let pending = "";
  for await (const chunk of chunksOf(source)) {
    // Windows PowerShell saves redirected output as UTF-16.
    if (bytes === 0 && chunk[0] === 0xff && chunk[1] === 0xfe) decoder = new StringDecoder("utf16le");
    else if (bytes === 0) refuseIfBinary(chunk);
    bytes += chunk.length;
    refuseIfTooLarge(bytes);
    for (let at = 0; at < chunk.length; at += PIECE_LENGTH) {
      pending += decoder.write(chunk.subarray(at, at + PIECE_LENGTH));
      const end = pending.length > MAX_LINE_LENGTH ? pending.length : pending.lastIndexOf("\n") + 1;
      if (end > 0) yield pending.slice(0, end);
      pending = pending.slice(end);
    }
  }
  yield pending + decoder.end();
}

async function* chunksOf(source: ReportSource): AsyncGenerator<Buffer> {
  const stream =
    "file" in source ? open(source.file) : "stream" in source ? source.stream : Readable.from([source.text]);
  try {
    for await (const chunk of stream) yield Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk);
  } catch (error) {
    throw new SetupError(`The report cannot be read (${messageOf(error)}).`, "Give a file that you may read.");
  }
}

function open(file: string): Readable {
  const stats = existsSync(file) ? statSync(file) : null;
  if (!stats) throw new SetupError(`The report ${file} does not exist.`, "Check its path.");
  if (stats.isDirectory()) throw new SetupError(`The report ${file} is a folder.`, "Give one file.");
  refuseIfTooLarge(stats.size);
  return createReadStream(file);
}

function refuseIfTooLarge(bytes: number): void {
  if (bytes <= MAX_BYTES) return;
  throw new SetupError(
    `The report is too large: darn reads at most ${MAX_MEGABYTES} MB.`,
    "Give it only the part around the failure, for example with `tail -c 20M`.",
  );
}

function refuseIfBinary(start: Buffer): void {
  const sample = start.subarray(0, 4096);
  const controlCodes = sample.filter((byte) => (byte > 0 && byte < 7) || (byte > 15 && byte < 27)).length;
  if (controlCodes <= Math.max(2, sample.length * MAX_CONTROL_CODES)) return;
  throw new SetupError("The report is not text.", "If it is an archive of logs, unpack it and give one of them.");
}

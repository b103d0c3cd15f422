import { createReadStream } from "node:fs";

/** `next` is the first line that was left out, or null at the end of the file. */
type Page = { lines: Buffer[]; next: number | null };

export const MAX_LINE_BYTES = 2000;
const NEWLINE = 10;

/** Reads some lines of a file of any size in bounded memory. A long line is cut one byte past the limit. */
export async function readLines(file: string, first: number, limit: { lines: number; bytes: number }): Promise<Page> {
  const lines: Buffer[] = [];
  let [number, bytes, partial] = [1, 0, Buffer.alloc(0)];
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    for (let at = 0; at < chunk.length; ) {
      if (lines.length >= limit.lines || bytes >= limit.bytes) return { lines, next: number };
      const newline = chunk.indexOf(NEWLINE, at);
      const end = newline === -1 ? chunk.length : newline;
      const room = MAX_LINE_BYTES + 1 - partial.length;
      if (number >= first && room > 0) partial = Buffer.concat([partial, chunk.subarray(at, Math.min(end, at + room))]);
      at = end + 1;
      if (newline === -1 || number++ < first) continue;
      lines.push(partial);
      bytes += partial.length + String(number).length + 2;
      partial = Buffer.alloc(0);
    }
  }
  return { lines: partial.length > 0 ? [...lines, partial] : lines, next: null };
}

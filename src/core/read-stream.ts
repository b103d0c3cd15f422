import type { Readable } from "node:stream";

/** What becomes of a stream of more than `bytes`: an error, unless its start or its end is to be kept. A start ends past the limit. */
export type ByteLimit = { bytes: number; keep?: "start" | "end" };

export async function readStream(stream: Readable, { bytes: limit, keep }: ByteLimit): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes <= limit) continue;
    if (!keep) throw new Error(`more than ${limit / 2 ** 20} MiB`);
    if (keep === "start") break;
    while (bytes > limit) bytes -= chunks.shift()?.length ?? bytes;
  }
  return Buffer.concat(chunks);
}

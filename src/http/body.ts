import type { Readable } from "node:stream";

/** What becomes of a body of more than `bytes`: it is an error, or only its start or its end is kept. */
export type BodyLimit = { bytes: number; keep?: "start" | "end" };

export async function readBody(body: Readable, { bytes: limit, keep }: BodyLimit): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes <= limit) continue;
    if (!keep) throw new Error(`its reply has more than ${limit / 2 ** 20} MiB`);
    if (keep === "start") break;
    while (bytes > limit) bytes -= chunks.shift()?.length ?? bytes;
  }
  return Buffer.concat(chunks).toString();
}

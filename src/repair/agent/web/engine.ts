import type { z } from "zod";
import { messageOf } from "../../../core/errors.ts";
import { fetchByProxy } from "../../../core/proxy.ts";
import { ToolError } from "../tools/tool.ts";

/** `credit` names the author and the licence, where the source asks for that. */
export type Hit = { title: string; link: string; credit?: string; text: string };

export type Engine = (query: string, signal: AbortSignal) => Promise<Hit[]>;

export const MAX_HITS = 3;
const WAIT_MS = 20_000;
const MAX_REPLY_BYTES = 4 * 2 ** 20;

export function addressOf(base: string, path: string, parameters: Record<string, string>): URL {
  const url = new URL(base);
  url.pathname = url.pathname.replace(/\/?$/, path);
  url.search = new URLSearchParams(parameters).toString();
  return url;
}

/** `body` is null unless the reply is JSON of the given shape. */
export async function getJson<Body>(
  url: URL,
  shape: z.ZodType<Body>,
  signal: AbortSignal,
): Promise<{ status: number; body: Body | null }> {
  try {
    const response = await fetchByProxy(url, {
      redirect: "error",
      signal: AbortSignal.any([signal, AbortSignal.timeout(WAIT_MS)]),
    });
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of response.body ?? []) {
      bytes += chunk.length;
      if (bytes > MAX_REPLY_BYTES) throw new Error("its reply is over 4 MiB");
      chunks.push(chunk);
    }
    const isJson = response.headers.get("content-type")?.includes("json");
    const body = isJson ? shape.safeParse(JSON.parse(Buffer.concat(chunks).toString())).data : null;
    return { status: response.status, body: body ?? null };
  } catch (error) {
    throw unavailable(messageOf((error as Error).cause ?? error));
  }
}

export function unavailable(cause: string): ToolError {
  return new ToolError(`The search service did not answer (${cause}). Go on without it.`);
}

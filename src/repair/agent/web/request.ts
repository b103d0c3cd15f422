import type { z } from "zod";
import { messageOf } from "../../../core/errors.ts";
import { request } from "../../../http/request.ts";
import { ToolError } from "../tools/tool.ts";

const LIMITS = { timeoutMs: 20_000, limit: { bytes: 4 * 2 ** 20 } };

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
    const { status, headers, text } = await request(url, { ...LIMITS, signal });
    if (status >= 300 && status < 400) throw new Error("unexpected redirect");
    const body = headers["content-type"]?.includes("json") ? shape.safeParse(JSON.parse(text)).data : null;
    return { status, body: body ?? null };
  } catch (error) {
    throw unavailable(messageOf(error));
  }
}

export function unavailable(cause: string): ToolError {
  return new ToolError(`The search service did not answer (${cause}). Go on without it.`);
}

import { messageOf, SetupError } from "../../core/errors.ts";
import { clip } from "../../core/text.ts";
import { type RequestOptions, request } from "../../http/request.ts";

const LIMITS = { timeoutMs: 60_000, limit: { bytes: 64 * 2 ** 20 } };
const MAX_REASON_LENGTH = 200;

/** Asks a monitoring service for JSON. `advice` is what to check when it does not give any. */
export async function requestJson(url: string, options: Partial<RequestOptions>, advice: string): Promise<unknown> {
  try {
    const { status, text } = await request(new URL(url), { ...LIMITS, ...options });
    if (status < 300) return JSON.parse(text);
    throw new Error([`status ${status}`, reasonIn(text)].filter(Boolean).join(": "));
  } catch (error) {
    options.signal?.throwIfAborted();
    throw new SetupError(`${new URL(url).host} gave no usable answer (${messageOf(error)}).`, advice);
  }
}

/** Sentry calls it `detail`. Elasticsearch and OpenSearch call it `reason`, and give the root cause first. */
function reasonIn(body: string): string {
  return clip(/"(?:detail|reason)": ?"((?:[^"\\]|\\.)*)"/.exec(body.slice(0, 10_000))?.[1] ?? "", MAX_REASON_LENGTH);
}

import { messageOf, SetupError } from "../../core/errors.ts";
import { fetchByProxy } from "../../core/proxy.ts";
import { clip } from "../../core/text.ts";

const PATIENCE_MILLISECONDS = 60_000;
const MAX_MEBIBYTES = 64;
const MAX_REASON_LENGTH = 200;

/** Asks a monitoring service for JSON. `advice` is what to check when it does not give any. */
export async function requestJson(url: string, init: RequestInit, advice: string): Promise<unknown> {
  const signal = AbortSignal.any([AbortSignal.timeout(PATIENCE_MILLISECONDS), ...(init.signal ? [init.signal] : [])]);
  try {
    // A redirect could take the request to an address that nobody chose.
    const response = await fetchByProxy(url, { ...init, signal, redirect: "manual" });
    const body = await bodyOf(response);
    if (response.ok) return JSON.parse(body);
    throw new Error([`status ${response.status}`, reasonIn(body)].filter(Boolean).join(": "));
  } catch (error) {
    init.signal?.throwIfAborted();
    const cause = messageOf((error as Error).cause ?? error);
    throw new SetupError(`${new URL(url).host} gave no usable answer (${cause}).`, advice);
  }
}

async function bodyOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_MEBIBYTES * 2 ** 20) throw new Error(`more than ${MAX_MEBIBYTES} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** Sentry calls it `detail`. Elasticsearch and OpenSearch call it `reason`, and give the root cause first. */
function reasonIn(body: string): string {
  return clip(/"(?:detail|reason)": ?"((?:[^"\\]|\\.)*)"/.exec(body.slice(0, 10_000))?.[1] ?? "", MAX_REASON_LENGTH);
}

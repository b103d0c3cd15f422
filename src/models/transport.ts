import type { IncomingHttpHeaders } from "node:http";
import { parseJson } from "../core/json.ts";
import { readStream } from "../core/read-stream.ts";
import { request } from "../http/request.ts";
import { bearer, type ResponseStream, type SendOptions, send } from "../http/send.ts";
import type { ModelAccount } from "./account.ts";

const MAX_REPLY_BYTES = 64 * 2 ** 20;
const MAX_ERROR_BYTES = 64 * 2 ** 10;

/** The server answered with something other than a stream of events. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    readonly headers: IncomingHttpHeaders,
    readonly body: string,
  ) {
    super(`HTTP ${status}`);
  }
}

/** What a local server says of itself at `path`, if anything. */
export async function askServer(
  server: ModelAccount,
  path: string,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<unknown> {
  const options = { credentials: bearer(server.key?.value), timeoutMs, signal, limit: { bytes: MAX_REPLY_BYTES } };
  const response = await request(new URL(path, server.baseUrl), options).catch(() => null);
  return response && parseJson(response.text);
}

/** As much of `fetch` as the AI SDK uses to stream. */
export function streamingFetch(silenceMs: () => number): typeof fetch {
  return async (url, init) => {
    const { headers, body, signal } = init as Partial<SendOptions>;
    const response = await send(new URL(String(url)), { headers, body, signal, silenceMs: silenceMs() });
    const { statusCode: status = 0, headers: received } = response;
    if (status >= 300 || /json|html/.test(received["content-type"] ?? "")) {
      const start = await readStream(response, { bytes: MAX_ERROR_BYTES, keep: "start" });
      throw new HttpError(status, received, String(start));
    }
    return { ok: true, status, headers: Object.entries(received), body: bodyOf(response) } as unknown as Response;
  };
}

/** `inner`, with headers added to each request. One that is undefined is taken out. */
export function withHeaders(inner: typeof fetch, changes: () => Record<string, string | undefined>): typeof fetch {
  return (url, init) => {
    const all = Object.entries({ ...(init?.headers as Record<string, string>), ...changes() });
    return inner(url, { ...init, headers: Object.fromEntries(all.filter((it): it is [string, string] => !!it[1])) });
  };
}

function bodyOf(response: ResponseStream): ReadableStream<Uint8Array> {
  const chunks: AsyncIterator<Buffer> = response[Symbol.asyncIterator]();
  let bytes = 0;
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) return controller.close();
      bytes += value.length;
      if (bytes > MAX_REPLY_BYTES) response.destroy(new Error("the reply has no end"));
      controller.enqueue(value);
    },
    cancel: () => void response.destroy(),
  });
}

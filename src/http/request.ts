import type { IncomingHttpHeaders } from "node:http";
import { pipeline, type Readable } from "node:stream";
import { type ByteLimit, readStream } from "../core/read-stream.ts";
import { type ResponseStream, type SendOptions, send } from "./send.ts";

export type RequestOptions = Pick<SendOptions, "method" | "headers" | "body" | "signal"> & {
  /** For all of it: redirects and the body too. */
  timeoutMs: number;
  limit: ByteLimit;
  /** Headers that go only to the origin that was asked, wherever it redirects. */
  credentials?: Record<string, string>;
  /** Only a GET follows any. With none, the default, nothing goes to an address that the user did not choose. */
  maxRedirects?: number;
};

export type HttpResponse = { status: number; headers: IncomingHttpHeaders; text: string };

const CONNECT_MS = 10_000;
const DEFAULT_HEADERS = { accept: "*/*", "accept-encoding": "gzip", "user-agent": "darn" };

/** A request with its whole reply, whatever the status. An error's message is the bare cause, for the caller to quote. */
export async function request(url: URL, options: RequestOptions): Promise<HttpResponse> {
  const { body, method = body === undefined ? "GET" : "POST", timeoutMs, maxRedirects = 0 } = options;
  const signal = AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(options.signal ? [options.signal] : [])]);
  try {
    for (let target = url, redirects = 0; ; redirects++) {
      if (target.username || target.password) throw new Error("its address holds a user or a password");
      const sent = { ...DEFAULT_HEADERS, ...options.headers, ...(target.origin === url.origin && options.credentials) };
      const timing = { signal, silenceMs: timeoutMs, connectMs: Math.min(CONNECT_MS, timeoutMs) };
      const response = await send(target, { method, headers: sent, body, ...timing });
      const { statusCode: status = 0, headers } = response;
      const text = String(await readStream(await decoded(response), options.limit));
      if (status < 300 || !headers.location || method !== "GET" || redirects === maxRedirects)
        return { status, headers, text };
      target = new URL(headers.location, target);
    }
  } catch (error) {
    signal.throwIfAborted();
    // A host with several addresses fails once for each, and the whole has no message.
    throw error instanceof AggregateError ? error.errors[0] : error;
  }
}

async function decoded(response: ResponseStream): Promise<Readable> {
  if (!/gzip|deflate/i.test(response.headers["content-encoding"] ?? "")) return response;
  const { constants, createUnzip } = await import("node:zlib");
  // An empty body may be marked as compressed too. Errors reach the reader of the last stream.
  return pipeline(response, createUnzip({ finishFlush: constants.Z_SYNC_FLUSH }), () => {});
}

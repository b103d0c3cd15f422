import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { mayUseProxy, proxyAgentFor, proxyRefusalIn } from "../core/proxy.ts";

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

class Silence extends Error {}

type Received = Readable & Pick<IncomingMessage, "statusCode" | "headers">;

type Sending = { headers: Record<string, string>; body?: string; signal?: AbortSignal; silenceMs: number };

export function bearer(key: string | undefined): Record<string, string> {
  return key === undefined ? {} : { authorization: `Bearer ${key}` };
}

/** One request, a POST if it has a body. No redirect is followed, since it would take the key along. */
export async function send(url: URL, sending: Sending): Promise<Received> {
  return mayUseProxy(url) ? sendByProxy(url, sending) : sendDirectly(url, sending);
}

async function sendDirectly(url: URL, { headers, body, signal, silenceMs }: Sending): Promise<Received> {
  const { request } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    const sent = request(url, { method: body === undefined ? "GET" : "POST", headers, signal, timeout: silenceMs });
    sent.on("response", (message) => {
      response = message;
      resolve(message);
    });
    sent.on("timeout", () => (response ?? sent).destroy(new Silence(`nothing came for ${silenceMs / 1000} s`)));
    sent.on("error", reject).end(body);
  });
}

async function sendByProxy(url: URL, { silenceMs, ...sending }: Sending): Promise<Received> {
  const { request } = await import("../core/undici.lazy.ts");
  const dispatcher = await proxyAgentFor(url);
  const method = sending.body === undefined ? "GET" : "POST";
  const patience = { headersTimeout: Math.ceil(silenceMs), bodyTimeout: Math.ceil(silenceMs) };
  try {
    const { body, statusCode, headers } = await request(url, { ...sending, ...patience, method, dispatcher });
    // Its reader learns of an error from the stream. One that nobody reads any more must not end the process.
    return Object.assign(
      body.on("error", () => {}),
      { statusCode, headers: headers as IncomingHttpHeaders },
    );
  } catch (error) {
    throw proxyRefusalIn(error) ?? error;
  }
}

/** Whether a request failed because the server stayed silent for too long. */
export function isSilence(error: unknown): boolean {
  return error instanceof Silence || /^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(String(Object(error).code));
}

/**
 * As much of `fetch` as the AI SDK uses to stream. Node's own `fetch` compiles a WebAssembly HTTP parser first, which
 * costs more time and memory than the rest of a request.
 */
export function streamingFetch(silenceMs: () => number): typeof fetch {
  return async (url, init) => {
    const { headers, body, signal } = init as Omit<Sending, "silenceMs">;
    const response = await send(new URL(String(url)), { headers, body, signal, silenceMs: silenceMs() });
    const { statusCode: status = 0, headers: received } = response;
    if (status >= 300 || /json|html/.test(received["content-type"] ?? "")) {
      throw new HttpError(status, received, await startOf(response));
    }
    return { ok: true, status, headers: Object.entries(received), body: bodyOf(response) } as unknown as Response;
  };
}

function bodyOf(response: Received): ReadableStream<Uint8Array> {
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

async function startOf(response: Received): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const piece of response) {
    bytes = Buffer.concat([bytes, piece]);
    if (bytes.length > MAX_ERROR_BYTES) break;
  }
  return bytes.toString();
}

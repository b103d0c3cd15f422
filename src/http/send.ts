import type { IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { agentFor, proxyFor, proxyRefusalIn } from "./proxy.ts";

export type ResponseStream = Readable & Pick<IncomingMessage, "statusCode" | "headers">;

export type SendOptions = {
  /** By default a POST if there is a body, and otherwise a GET. */
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
  /** How long the server may send nothing. */
  silenceMs: number;
  /** How long it may take to accept the connection, if less than that. */
  connectMs?: number;
};

class SilenceError extends Error {}

export function bearer(key: string | null | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

/**
 * Every request of darn's leaves through here, by the environment's proxy if there is one. No redirect is followed.
 * Node's `fetch` is not used, since it first compiles an HTTP parser, at more cost than the rest of a request.
 */
export async function send(url: URL, options: SendOptions): Promise<ResponseStream> {
  const { method = options.body === undefined ? "GET" : "POST" } = options;
  const proxy = proxyFor(url);
  return proxy ? sendByProxy(url, proxy, { ...options, method }) : sendDirectly(url, { ...options, method });
}

async function sendDirectly(url: URL, options: SendOptions): Promise<ResponseStream> {
  const { body, silenceMs, connectMs = silenceMs, ...rest } = options;
  const { request } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  // Node works out the length by itself, but not for a DELETE.
  const headers = { ...rest.headers, ...(body !== undefined && { "content-length": Buffer.byteLength(body) }) };
  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    const sent = request(url, { ...rest, headers, timeout: connectMs }).setTimeout(silenceMs, () => {
      const waitedMs = sent.socket?.connecting ? connectMs : silenceMs;
      (response ?? sent).destroy(new SilenceError(`nothing came for ${waitedMs / 1000} s`));
    });
    sent.on("response", (message) => {
      response = message;
      resolve(message);
    });
    sent.on("error", reject).end(body);
  });
}

async function sendByProxy(url: URL, proxy: string, options: SendOptions): Promise<ResponseStream> {
  const { silenceMs, connectMs: _, ...rest } = options;
  const { request } = await import("./undici.lazy.ts");
  const dispatcher = await agentFor(proxy);
  const timeouts = { headersTimeout: Math.ceil(silenceMs), bodyTimeout: Math.ceil(silenceMs) };
  try {
    const { body, statusCode, headers } = await request(url, { ...rest, ...timeouts, dispatcher });
    // Its reader learns of an error from the stream. One that nobody reads any more must not end the process.
    body.on("error", () => {});
    // undici gives a repeated header, such as `Link`, as a list. Node joins it.
    const joined = Object.entries(headers).map(([name, value]) => [name, [value].flat().join(", ")]);
    return Object.assign(body, { statusCode, headers: Object.fromEntries(joined) });
  } catch (error) {
    throw proxyRefusalIn(error) ?? error;
  }
}

/** Whether a request failed because the server stayed silent for too long. */
export function isSilence(error: unknown): boolean {
  return error instanceof SilenceError || /^UND_ERR_(HEADERS|BODY)_TIMEOUT$/.test(String(Object(error).code));
}

import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { messageOf, SetupError } from "../core/errors.ts";
import { parseJson } from "../core/json.ts";
import { clip } from "../core/text.ts";
import { type HttpResponse, request } from "../http/request.ts";

/** The forge understood and said no, so asking again will not help. */
export class Refusal extends SetupError {
  constructor(
    readonly status: number,
    cause: string,
    nextStep: string,
  ) {
    super(cause, nextStep);
  }
}

/** The forge was out of reach, overloaded or at its rate limit. */
export class Outage extends Error {}

export type ApiOptions = {
  title: string;
  baseUrl: string;
  tokenVariable: string;
  signal: AbortSignal;
  /** `isStale` after a 401, for a token that can be renewed. */
  credentials(isStale: boolean): Promise<Record<string, string>>;
  paging: { parameter: string; size: number; hasMore(response: HttpResponse, count: number): boolean };
};

type Method = "GET" | "POST" | "PATCH" | "PUT";

export const MOVED = "The repository or the forge has moved. Give darn its new address.";

const TRIES = 4;
const FIRST_WAIT_MS = 250;
const MAX_WAIT_MS = 120_000;
const MAX_PAGES = 100;
const REQUEST = {
  headers: { accept: "application/json", "content-type": "application/json" },
  timeoutMs: 120_000,
  maxRedirects: 3,
  // A job's log may be longer, and its failure is at the end.
  limit: { bytes: 32 * 2 ** 20, keep: "end" },
} as const;

/** A forge's REST API. Waits out rate limits, and never repeats a POST that may have taken effect. */
export class Api {
  constructor(private readonly options: ApiOptions) {}

  get<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
    return this.send("GET", path, undefined, schema);
  }

  async send<Value>(method: Method, path: string, body: unknown, schema: z.ZodType<Value>): Promise<Value> {
    return this.parse(path, await this.request(method, path, body), schema);
  }

  /** For a change whose reply is of no use. */
  async write(method: Method, path: string, body: unknown): Promise<void> {
    await this.request(method, path, body);
  }

  async text(path: string): Promise<string> {
    return (await this.request("GET", path)).text;
  }

  /** Pages are asked for by number, so that no address in a reply decides where the token goes. */
  async list<Item>(path: string, page: z.ZodType<Item[]>, hasMore = this.options.paging.hasMore): Promise<Item[]> {
    const { parameter, size } = this.options.paging;
    const items: Item[] = [];
    for (let number = 1; number <= MAX_PAGES; number++) {
      const reply = await this.request(
        "GET",
        `${path}${path.includes("?") ? "&" : "?"}${parameter}=${size}&page=${number}`,
      );
      const found = this.parse(path, reply, page);
      items.push(...found);
      if (!hasMore(reply, found.length)) return items;
    }
    throw new SetupError(`${path} has more than ${MAX_PAGES * size} entries.`, "darn reads no more than that.");
  }

  private async request(method: Method, path: string, body?: unknown): Promise<HttpResponse> {
    const { title, signal } = this.options;
    let isStale = false;
    for (let tries = 1; ; tries++) {
      const reply = await this.exchange(method, path, body, isStale);
      const { status } = reply;
      if (status < 300) return reply;
      const limitMs = rateLimitOf(reply);
      const mayPass = limitMs !== null || status >= 500 || status === 408;
      const isSafeToRepeat = limitMs !== null || (mayPass ? method !== "POST" : status === 401);
      const waitMs = limitMs ?? FIRST_WAIT_MS * 2 ** (tries - 1);
      if (!isSafeToRepeat || tries === TRIES || waitMs > MAX_WAIT_MS) {
        const cause = `${title} answered ${method} ${path.split("?")[0]} with ${status} (${complaintIn(reply)}).`;
        if (mayPass) throw new Outage(cause);
        throw new Refusal(status, cause, await this.adviceOn(status));
      }
      // A token that was renewed a moment ago may need a few seconds to be known everywhere.
      isStale = status === 401 && tries === 1;
      await sleep(waitMs, undefined, { signal });
    }
  }

  /** A forge answers 404 for what is not there and for what is private alike. */
  private async adviceOn(status: number): Promise<string> {
    const { tokenVariable, credentials } = this.options;
    if (status < 400) return MOVED;
    const hasToken = Object.keys(await credentials(false)).length > 0;
    if (status !== 404) return hasToken ? `Check ${tokenVariable} and its rights.` : `Set ${tokenVariable}.`;
    return `Check that it exists, and ${hasToken ? `that ${tokenVariable} may see it` : `set ${tokenVariable} if it is private`}.`;
  }

  private async exchange(method: Method, path: string, body: unknown, isStale: boolean): Promise<HttpResponse> {
    const { title, baseUrl, credentials, signal } = this.options;
    const url = new URL(baseUrl + path);
    const options = { method, body: JSON.stringify(body), credentials: await credentials(isStale), signal };
    try {
      return await request(url, { ...REQUEST, ...options });
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof SetupError) throw error;
      throw new Outage(`${title} at ${url.origin} did not answer (${messageOf(error)}).`);
    }
  }

  private parse<Value>(path: string, { text }: HttpResponse, schema: z.ZodType<Value>): Value {
    const json = parseJson(text);
    const { success, data, error } = schema.safeParse(json);
    if (success && json !== undefined) return data;
    const { title, baseUrl } = this.options;
    const fault = json === undefined ? "no JSON" : `see ${error?.issues[0]?.path.join(".")}`;
    throw new SetupError(
      `The reply to ${path} is not one of ${title}'s (${fault}).`,
      `Check that ${baseUrl} is its API.`,
    );
  }
}

/** `value` in place of a refusal with one of these statuses. For a promise's `catch`. */
export function orElse<Value>(value: Value, ...statuses: number[]): (error: unknown) => Value {
  return (error) => {
    if (error instanceof Refusal && statuses.includes(error.status)) return value;
    throw error;
  };
}

/** No queue tries again for a person at a terminal. */
export function asSetupError(error: unknown): never {
  throw error instanceof Outage ? new SetupError(error.message, "Try again later.") : error;
}

/** For the `catch` of a request for someone's rights. */
export function needsRight(right: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof Refusal) || error.status !== 403) throw error;
    throw new SetupError(
      "darn's token cannot find out who has write access, so darn acts for nobody.",
      `It needs ${right}.`,
    );
  };
}

export function hasNextLink({ headers }: HttpResponse): boolean {
  return headers.link?.includes('rel="next"') ?? false;
}

/** How long to wait, or null if the reply is not about a rate limit. GitHub also uses 403 for those. */
function rateLimitOf({ status, headers, text }: HttpResponse): number | null {
  if (status !== 403 && status !== 429) return null;
  const after = Number.parseFloat(headers["retry-after"] ?? "");
  if (after >= 0) return after * 1000;
  if (headers["x-ratelimit-remaining"] === "0")
    return Math.max(0, Number(headers["x-ratelimit-reset"]) * 1000 - Date.now()) + FIRST_WAIT_MS;
  return status === 429 || text.includes("secondary rate") ? 60_000 : null;
}

/** A refusal that says all in its `message`. Its other fields only lead to the API's manual. Any other is quoted whole. */
const plainRefusal = z.object({ message: z.string().min(1), errors: z.null().optional() });

function complaintIn(reply: HttpResponse): string {
  const text = plainRefusal.safeParse(parseJson(reply.text)).data?.message ?? reply.text;
  return clip(text.slice(0, 2000).replace(/\s+/g, " ").trim(), 300) || "no reason given";
}

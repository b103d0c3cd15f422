import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, SetupError } from "../../../core/errors.ts";
import { parseJson } from "../../../core/json.ts";
import { type HttpResponse, request } from "../../../http/request.ts";
import { bearer } from "../../../http/send.ts";
import type { Embedder, EmbedderSettings } from "./embedder.ts";

const REQUEST = { headers: { "content-type": "application/json" }, timeoutMs: 60_000, limit: { bytes: 64 * 2 ** 20 } };
const RETRY_WAITS_MS = [500, 4000];
const NEXT_STEP = "Check the address, model and key for embeddings, or turn embeddings off.";

/** Any server with OpenAI's `/v1/embeddings`. It is sent the start of each function and class that is embedded. */
export function compatibleEmbedder(model: string, settings: EmbedderSettings): Embedder {
  const { embeddingsUrl = "" } = settings;
  if (!model || !/^https?:\/\//.test(embeddingsUrl) || !URL.canParse(embeddingsUrl)) {
    throw new SetupError(
      "Embeddings from a server need a model and an address.",
      "Name the model as `compatible/MODEL`, and give the server's address, which ends in `/v1`.",
    );
  }
  const url = new URL(embeddingsUrl);
  url.pathname = url.pathname.replace(/\/?$/, "/embeddings");
  return {
    id: `compatible/${url.host}/${model}`,
    async embed(texts) {
      const response = await post(url, JSON.stringify({ model, input: texts, encoding_format: "float" }), settings);
      // The body of a refusal is left out, since some servers quote the key in it.
      if (response.status >= 300)
        throw new SetupError(`${url.host} refused to embed (HTTP ${response.status}).`, NEXT_STEP);
      const vectors = await vectorsIn(parseJson(response.text));
      if (vectors.length === texts.length) return vectors;
      throw new SetupError(`${url.host} did not answer with one embedding for each text.`, NEXT_STEP);
    },
  };
}

async function post(url: URL, body: string, settings: EmbedderSettings, waits = RETRY_WAITS_MS): Promise<HttpResponse> {
  const { embeddingsKey, signal } = settings;
  const options = { ...REQUEST, body, credentials: bearer(embeddingsKey?.trim()), signal };
  const response = await request(url, options).catch((error: unknown): never => {
    signal.throwIfAborted();
    if (error instanceof SetupError) throw error;
    throw new SetupError(`${url.host} could not be reached for embeddings (${messageOf(error)}).`, NEXT_STEP);
  });
  const [wait, ...later] = waits;
  if (wait === undefined || (response.status !== 429 && response.status < 500)) return response;
  await sleep(wait, null, { signal });
  return post(url, body, settings, later);
}

async function vectorsIn(reply: unknown): Promise<Float32Array[]> {
  const { z } = await import("zod");
  const item = z.object({ index: z.number().default(0), embedding: z.array(z.number()).min(1) });
  const items = z.object({ data: z.array(item) }).safeParse(reply).data?.data ?? [];
  return items.sort((a, b) => a.index - b.index).map(({ embedding }) => Float32Array.from(embedding));
}

import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { SetupError } from "../../../src/core/errors.ts";
import { repository, tempFolder, writeFiles } from "../../support/project.ts";
import { EMBEDDINGS_RUNTIME, needs } from "../../support/tools.ts";
import { retrieval, SHOP } from "./shop.ts";

needs("bwrap");

/** It shares no word with `postage(weight)`. */
const QUESTION = "delivery charge for heavy parcels";
const KEY = "test-key";

type Reply = { status: number; body?: string; headers?: Record<string, string> };

/** Knows two topics. `scripted` replies are given first. */
async function embeddingServer(scripted: Reply[] = []) {
  const received: string[] = [];
  const server = createServer(async (request, response) => {
    const { model, input } = (await json(request)) as { model: string; input: string[] };
    const isValid = request.url === "/v1/embeddings" && model === "org/topics" && input.every(Boolean);
    const data = input.map((text, index) => ({ index, embedding: /postage|parcel/.test(text) ? [1, 0] : [0, 1] }));
    const status = request.headers.authorization !== `Bearer ${KEY}` ? 401 : isValid ? 200 : 400;
    const reply = scripted.shift() ?? { status, body: JSON.stringify({ data: data.toReversed() }) };
    received.push(...input);
    response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const embeddingsUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return { server, received, settings: { embeddings: "compatible/org/topics", embeddingsUrl, embeddingsKey: KEY } };
}

describe("embeddings from a server", () => {
  it("find what no word would, and are off unless asked for", async () => {
    const root = repository(SHOP);
    const { settings, received } = await embeddingServer();
    expect(await (await retrieval(root, undefined, { ...settings, embeddings: undefined })).rank(QUESTION)).toEqual([]);
    expect(received).toEqual([]);

    const { rank, answer } = await retrieval(root, undefined, settings);
    expect(await rank(QUESTION)).toMatchObject([
      { file: "shop/shipping.py", line: 1, why: ["close in meaning to the report"] },
    ]);
    expect(await answer(QUESTION)).toMatchObject([{ signature: "def postage(weight)" }]);
  });

  it("are asked again only for what changed, and never for a secret", async () => {
    const root = repository(SHOP);
    const { settings, received } = await embeddingServer();
    const { rank, cacheDir } = await retrieval(root, undefined, settings);
    await rank(QUESTION);
    received.length = 0;
    writeFiles(root, { ".env": "API_KEY=zebraquartzfjord", "shop/tax.py": "def tax(): return 'zebraquartzfjord'\n" });

    await (await retrieval(root, cacheDir, settings)).rank("parcel zebraquartzfjord");
    expect(received).toEqual(["parcel [secret withheld]", "tax def tax(): return '[secret withheld]'"]);
  });

  it("outlast a passing overload", async () => {
    const { settings } = await embeddingServer([{ status: 429 }]);
    const { first } = await retrieval(repository(SHOP), undefined, settings);
    expect(await first(QUESTION)).toMatchObject({ file: "shop/shipping.py" });
  });

  it.each([
    [{ status: 401, body: KEY }, /refused to embed \(HTTP 401\)\. Check/],
    [{ status: 307, headers: { location: "/v1/embeddings" } }, /HTTP 307/],
    [{ status: 200, body: "<html>" }, /one embedding for each text/],
    [{ status: 200, body: '{"data":[{"embedding":[]}]}' }, /one embedding for each text/],
  ])("explain the reply %j", async (reply, message) => {
    const { settings } = await embeddingServer([reply]);
    const { rank } = await retrieval(repository(SHOP), undefined, settings);
    await expect(rank(QUESTION)).rejects.toThrow(message);
  });

  it("explain a server that is not there", async () => {
    const { settings, server } = await embeddingServer();
    await once(server.close(), "close");
    const { rank } = await retrieval(repository(SHOP), undefined, settings);
    await expect(rank(QUESTION)).rejects.toThrow(/could not be reached.*ECONNREFUSED/);
  });
});

it.each([
  ["word2vec", /knows no embeddings called "word2vec"/],
  ["compatible/topics", /need a model and an address/],
  ["local", /not installed\. Run `npm install --ignore-scripts --prefix ".*embeddings" @huggingface\/transformers@/],
])("says what the setting %s lacks", async (embeddings, message) => {
  const { rank } = await retrieval(repository(SHOP), undefined, { embeddings });
  const error = await rank(QUESTION).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).toMatch(message);
});

describe("the real local model", () => {
  needs("embeddings");

  it("finds code by its meaning", { tags: "slow" }, async () => {
    const cacheDir = tempFolder();
    symlinkSync(EMBEDDINGS_RUNTIME, join(cacheDir, "embeddings"));
    const { answer } = await retrieval(repository(SHOP), cacheDir, { embeddings: "local" });
    expect(await answer(QUESTION, 1)).toMatchObject([{ signature: "def postage(weight)" }]);
  });
});

import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { request } from "../../src/http/request.ts";

const MIB = 2 ** 20;
const LIMITS = { timeoutMs: 60_000, limit: { bytes: MIB } };

async function serve(listener: RequestListener): Promise<URL> {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
}

const gzipped = (body: string | Buffer) =>
  serve((_, reply) => reply.writeHead(200, { "content-encoding": "gzip" }).end(body.length ? gzipSync(body) : ""));

test("a compressed body is unpacked, and the limit is on what it unpacks to", async () => {
  expect((await request(await gzipped("慢一点"), LIMITS)).text).toBe("慢一点");
  expect((await request(await gzipped(""), LIMITS)).text).toBe("");
  await expect(request(await gzipped(Buffer.alloc(2 * MIB)), LIMITS)).rejects.toThrow("more than 1 MiB");
});

test("a compressed body that breaks off is an error", async () => {
  const url = await serve((_, reply) =>
    reply
      .writeHead(200, { "content-encoding": "gzip" })
      .write(gzipSync("start").subarray(0, 14), () => reply.destroy()),
  );
  await expect(request(url, LIMITS)).rejects.toThrow();
});

test("of a long body, the start or the end can be kept", async () => {
  const url = await serve((_, reply) => reply.end(`start${" ".repeat(4 * MIB)}end`));
  const kept = async (keep: "start" | "end") => (await request(url, { ...LIMITS, limit: { bytes: MIB, keep } })).text;
  expect([(await kept("start")).trim(), (await kept("end")).trim()]).toEqual(["start", "end"]);
});

test("only a GET is redirected, only if asked, and its credentials stay behind", async () => {
  const other = await serve(({ headers }, reply) => reply.end(`${headers.authorization}`));
  const url = await serve(({ headers }, reply) =>
    reply.writeHead(307, { location: other.href }).end(headers.authorization),
  );
  const options = { ...LIMITS, credentials: { authorization: "mine" } };
  expect(await request(url, options)).toMatchObject({ status: 307, text: "mine" });
  expect(await request(url, { ...options, maxRedirects: 1, body: "{}" })).toMatchObject({ status: 307 });
  expect(await request(url, { ...options, maxRedirects: 1 })).toMatchObject({ status: 200, text: "undefined" });
});

test("a DELETE carries its body", async () => {
  const url = await serve((incoming, reply) => incoming.pipe(reply));
  expect((await request(url, { ...LIMITS, method: "DELETE", body: "慢" })).text).toBe("慢");
});

test("redirects in a circle end", async () => {
  const url = await serve((_, reply) => reply.writeHead(302, { location: "/" }).end());
  expect((await request(url, { ...LIMITS, maxRedirects: 3 })).status).toBe(302);
});

test("the time limit covers a body that trickles, and an interrupt keeps its reason", async () => {
  const url = await serve((_, reply) => {
    const timer = setInterval(() => reply.write("."), 10);
    reply.on("close", () => clearInterval(timer));
  });
  await expect(request(url, { ...LIMITS, timeoutMs: 200 })).rejects.toThrow(/timeout|nothing came/);
  await expect(request(url, { ...LIMITS, signal: AbortSignal.abort(new Error("Stop.")) })).rejects.toThrow("Stop.");
});

test("a password in an address is neither sent nor quoted", async () => {
  const url = Object.assign(await serve((_, reply) => reply.end()), { password: "hunter2" });
  await expect(request(url, LIMITS)).rejects.toThrow(/^its address holds a user or a password$/);
});

test("no request is made outside src/http", () => {
  const CLIENT = /(?<![.\w]|async )fetch\(|"undici"|"node:https"|\b(request|get)\b.*"node:http"/;
  const others = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((it) =>
    /^(?!http\/).*\.ts$/.test(it),
  );
  expect(others.filter((path) => CLIENT.test(readFileSync(`src/${path}`, "utf8")))).toEqual([]);
});

import dns from "node:dns";
import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import type { AddressInfo } from "node:net";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { proxyFor } from "../../src/http/proxy.ts";
import { send } from "../../src/http/send.ts";
import { ModelClient } from "../../src/models/client.ts";
import { PROVIDERS } from "../../src/models/providers/index.ts";
import { darnIn } from "../support/darn.ts";
import { modelServer, type Script } from "../support/model-server.ts";
import { plainFolder } from "../support/project.ts";
import { Talk } from "./support.ts";

beforeEach(() => {
  for (const name of Object.keys(process.env).filter((it) => /_proxy$/i.test(it))) vi.stubEnv(name, undefined);
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** Forwards to the same port on loopback, whatever the host's name. A tunnel is closed once its first bytes are seen. */
async function startProxy(refusal?: number) {
  const seen: { line: string; authorization?: string }[] = [];
  const tunnelled: Buffer[] = [];
  const note = ({ method, url, headers }: IncomingMessage) =>
    seen.push({ line: `${method} ${url}`, authorization: headers["proxy-authorization"] });
  const server = createServer((incoming, reply) => {
    note(incoming);
    if (refusal) return void reply.writeHead(refusal).end();
    const { port, pathname: path } = new URL(incoming.url ?? "");
    const { method, headers } = incoming;
    const onward = request({ host: "127.0.0.1", port, path, method, headers }, (answer) => {
      answer.on("error", () => reply.destroy()).pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    incoming.pipe(onward).on("error", () => reply.destroy());
  });
  server.on("connect", (incoming, socket) => {
    note(incoming);
    socket.on("error", () => {}).write(`HTTP/1.1 ${refusal ?? 200} Said\r\n\r\n`);
    socket.once("data", (bytes) => tunnelled.push(bytes) && socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { seen, tunnelled, address: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

function talkTo(baseUrl: string, silenceMs = 60_000) {
  const model = new ModelClient({
    provider: PROVIDERS.compatible,
    address: { provider: "compatible", name: "local", isUsersAddress: true, baseUrl, key: null },
    price: null,
    window: null,
    toolFormat: "auto",
    timing: { firstWaitMs: 1, silenceMs },
  });
  return new Talk(model);
}

async function farModel(script: Script) {
  return (await modelServer(script)).baseUrl.replace("127.0.0.1", "model.test");
}

test("darn asks its model through HTTP_PROXY, with the proxy's password", async () => {
  const proxy = await startProxy();
  const baseUrl = await farModel([{ tool: "give_up", args: { reason: "It came through." } }]);
  const { result } = await darnIn(plainFolder({ "a.js": "" })).json(
    ["fix", "--model", "compatible/local", "--base-url", baseUrl, "--issue", "-"],
    { input: "It is broken.", env: { HTTP_PROXY: `me:p%40ss@${proxy.address}` } },
  );
  expect(result.reason).toContain("It came through.");
  expect(proxy.seen).toEqual([{ line: `POST ${baseUrl}/chat/completions`, authorization: `Basic ${btoa("me:p@ss")}` }]);
});

test("errors, broken streams and silence are survived behind a proxy too", { tags: "slow" }, async () => {
  vi.stubEnv("http_proxy", (await startProxy()).address);
  const talk = talkTo(await farModel([{ status: 429, message: "慢一点" }, { cut: true }, { text: "Done." }]));
  expect((await talk.answer()).text).toBe("Done.");
  expect(talk.notices[0]).toContain("HTTP 429: 慢一点");
  await expect(talkTo(await farModel([{ stall: true }]), 20).ask()).rejects.toThrow("no reply in 3 tries");
});

test("a repeated header is joined behind a proxy, as it is without one", async () => {
  const proxy = createServer((_, reply) => reply.setHeader("link", ['<a>; rel="next"', '<b>; rel="last"']).end());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close().closeAllConnections());
  vi.stubEnv("http_proxy", `127.0.0.1:${(proxy.address() as AddressInfo).port}`);
  const { headers } = await send(new URL("http://forge.test/"), { silenceMs: 60_000 });
  expect(headers.link).toBe('<a>; rel="next", <b>; rel="last"');
});

test("an https address is reached through a tunnel, in which TLS begins", async () => {
  const proxy = await startProxy();
  vi.stubEnv("HTTPS_PROXY", `http://${proxy.address}`);
  await expect(talkTo("https://model.test/v1").ask()).rejects.toThrow("gave no reply");
  await expect(send(new URL("https://forge.test/api"), { silenceMs: 60_000 })).rejects.toThrow();
  expect(new Set(proxy.seen.map(({ line }) => line))).toEqual(
    new Set(["CONNECT model.test:443", "CONNECT forge.test:443"]),
  );
  expect(proxy.tunnelled.at(-1)?.toString("latin1")).toContain("forge.test");
});

test.each(["https", "http"])("a proxy that refuses an %s request is named at once", async (scheme) => {
  const proxy = await startProxy(407);
  vi.stubEnv(`${scheme}_proxy`, proxy.address);
  await expect(talkTo(`${scheme}://model.test/v1`).ask()).rejects.toThrow(
    "The proxy refused the connection (HTTP 407)",
  );
  expect(proxy.seen).toHaveLength(1);
  await expect(send(new URL(`${scheme}://forge.test/`), { silenceMs: 60_000 })).rejects.toThrow("The proxy refused");
});

test("a host in NO_PROXY is reached directly", async () => {
  const proxy = await startProxy();
  vi.stubEnv("HTTP_PROXY", proxy.address).stubEnv("NO_PROXY", "other.example, test");
  const talk = talkTo(await farModel([{ text: "Direct." }]));
  const toLoopback = (...args: unknown[]) =>
    (args.at(-1) as (...answer: unknown[]) => void)(null, [{ address: "127.0.0.1", family: 4 }]);
  vi.spyOn(dns, "lookup").mockImplementation(toLoopback);
  expect((await talk.answer()).text).toBe("Direct.");
  expect(proxy.seen).toEqual([]);
});

test.each(["localhost:11434", "a.localhost", "127.1", "127.8.0.1", "[::1]", "[::ffff:127.0.0.1]", "0.0.0.0"])(
  "%s is never proxied",
  (host) => {
    vi.stubEnv("HTTP_PROXY", "proxy.test:3128");
    expect([host, "127.example", "notlocalhost"].map((it) => proxyFor(new URL(`http://${it}`)) !== null)).toEqual([
      false,
      true,
      true,
    ]);
  },
);

test("a proxy that darn cannot use is refused without its password", async () => {
  vi.stubEnv("HTTPS_PROXY", "socks4://me:hunter2@127.0.0.1:1");
  await expect(talkTo("https://model.test/v1").ask()).rejects.toThrow(
    /^HTTPS_PROXY is no http or https address(?!.*hunter2)/s,
  );
});

import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { mayReach } from "../../src/http/destinations.ts";
import { startProxy } from "../../src/http/forward-proxy.ts";
import { serverOf } from "../support/registry.ts";

async function proxyFor(registries: string[], env = {}) {
  const proxy = await startProxy(
    registries.map((address) => new URL(address)),
    env,
  );
  onTestFinished(proxy.close);
  const ask = (method: string, path: string) => request(proxy.url, { method, path, agent: false }).end();
  return {
    refused: proxy.refused,
    unreachable: proxy.unreachable,
    async get(url: string) {
      const [response] = await once(ask("GET", url), "response");
      return `${response.statusCode} ${await text(response)}`;
    },
    async tunnel(authority: string) {
      const [response, socket] = await once(ask("CONNECT", authority), "connect");
      if (response.statusCode !== 200) return String(response.statusCode);
      socket.write("GET /tunnelled HTTP/1.0\r\n\r\n");
      return (await text(socket)).split("\r\n").at(-1);
    },
  };
}

const echo = () => serverOf(({ url }, response) => response.end(url));

test("a registry on this machine is reached, and the service beside it is not, under any name", async () => {
  const [registry, service] = [await echo(), await echo()];
  const proxy = await proxyFor([registry.url]);

  expect(await proxy.get(`${registry.url}bulb?all`)).toBe("200 /bulb?all");
  expect(await proxy.tunnel(`127.0.0.1:${registry.port}`)).toBe("/tunnelled");
  for (const host of ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"]) {
    expect(await proxy.get(`http://${host}:${service.port}/`)).toBe("403 ");
    expect(await proxy.tunnel(`${host}:${service.port}`)).toBe("403");
  }
  expect([service.visits, [...proxy.unreachable]]).toEqual([[], []]);
  expect(proxy.refused).toContain(`localhost:${service.port}`);
});

test("a request that is malformed, or whose server is gone, is answered", async () => {
  const registry = await echo();
  const proxy = await proxyFor([registry.url]);
  await once(registry.server.close(), "close");
  expect([await proxy.get("/"), await proxy.get(registry.url), await proxy.tunnel("a:b")]).toEqual([
    "502 ",
    "502 ",
    "502",
  ]);
  expect([...proxy.unreachable]).toEqual([`127.0.0.1:${registry.port}`]);
});

test("the user's own proxy is used, with its password", async () => {
  const upstream = await serverOf(({ url, headers }, response) =>
    response.end(`${url} ${headers["proxy-authorization"]}`),
  );
  upstream.server.on("connect", ({ url, headers }, socket) => {
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.once("data", () => socket.end(`${url} ${headers["proxy-authorization"]}`));
  });
  const address = upstream.url.replace("//", "//me:p%40ss@");
  const proxy = await proxyFor([], { HTTP_PROXY: address, https_proxy: address });

  expect(await proxy.get("http://registry.invalid/bulb")).toBe(
    `200 http://registry.invalid/bulb Basic ${btoa("me:p@ss")}`,
  );
  expect(await proxy.tunnel("registry.invalid:443")).toBe(`registry.invalid:443 Basic ${btoa("me:p@ss")}`);
});

// Only the numbers are compared: nothing is sent to them.
test.each([
  ...["10.1.2.3", "172.31.0.1", "192.168.0.9", "100.64.0.1", "0.0.0.0", "::", "::1", "fd12::1", "::ffff:10.0.0.1"].map(
    (address) => [address, false, true] as const,
  ),
  ...["169.254.7.7", "fe80::1", "::ffff:169.254.7.7"].map((address) => [address, false, false] as const),
  ...["198.51.100.7", "172.32.0.1", "2001:db8::1"].map((address) => [address, true, true] as const),
])("%s may be reached: %s, and as a registry: %s", (address, asAny, asRegistry) => {
  expect([mayReach(address, false), mayReach(address, true)]).toEqual([asAny, asRegistry]);
});

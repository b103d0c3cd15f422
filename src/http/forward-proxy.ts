import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { connect as connectSecurely } from "node:tls";
import { addressesOf, type Destination, destinationOf, isLoopback, mayReach } from "./destinations.ts";

/** The only way out of an installer's sandbox. */
export type InstallerProxy = {
  url: URL;
  /** Each `host:port` that it would not connect to. */
  refused: ReadonlySet<string>;
  /** Each that it could not connect to, and has not reached since. */
  unreachable: ReadonlySet<string>;
  close(): void;
};

/** A connection to the destination itself, or to the user's own proxy. */
type Route = { socket: Socket; upstream: URL | null };

class Refusal extends Error {}

/** Forwards to public addresses and to `registries`, through the proxy that `env` names if there is one. */
export async function startProxy(registries: readonly URL[], env: NodeJS.ProcessEnv): Promise<InstallerProxy> {
  const refused = new Set<string>();
  const unreachable = new Set<string>();
  const sockets = new Set<Duplex>();
  const track = <Stream extends Duplex>(socket: Stream): Stream => {
    sockets.add(socket.on("error", () => socket.destroy()).on("close", () => sockets.delete(socket)));
    return socket;
  };

  async function routeTo(url: URL): Promise<Route> {
    const destination = destinationOf(url);
    const { host, port } = destination;
    const isRegistry = registries.map(destinationOf).some((each) => each.host === host && each.port === port);
    const name = `${url.hostname}:${port}`;
    const addresses = await addressesOf(host);
    if (!addresses.every(({ address }) => mayReach(address, isRegistry))) {
      refused.add(name);
      throw new Refusal();
    }
    const upstream = upstreamFor(url.protocol, destination, env);
    unreachable.add(name);
    if (!upstream && addresses.length === 0) throw new Error(`${host} is not known.`);
    // The name is not looked up again, since it could lead elsewhere the second time.
    const socket = upstream
      ? connectTo(upstream)
      : connect({
          host,
          port,
          autoSelectFamily: true,
          lookup: (_, __, answer) => setImmediate(answer, null, addresses),
        });
    await once(track(socket), "connect");
    unreachable.delete(name);
    return { socket, upstream };
  }

  async function forward(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(incoming.url ?? "");
    const { socket, upstream } = await routeTo(url);
    const { "proxy-connection": _, "proxy-authorization": __, ...own } = incoming.headers;
    const headers = { ...own, connection: "close", ...(upstream && loginFor(upstream)) };
    const path = upstream ? url.href : url.pathname + url.search;
    const outgoing = request({ method: incoming.method, path, headers, createConnection: () => socket }, (answer) => {
      answer
        .on("error", () => response.destroy())
        .pipe(response.writeHead(answer.statusCode ?? 502, answer.rawHeaders));
    });
    incoming.pipe(outgoing.on("error", () => response.destroy()));
  }

  async function tunnel({ url: authority }: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const url = new URL(`https://${authority}`);
    const { socket, upstream } = await routeTo(url);
    const target = `${url.hostname}:${destinationOf(url).port}`;
    // The user's proxy answers the client itself.
    if (upstream) {
      const headers = Object.entries({ host: target, ...loginFor(upstream) }).map(
        ([name, value]) => `${name}: ${value}\r\n`,
      );
      socket.write(`CONNECT ${target} HTTP/1.1\r\n${headers.join("")}\r\n`);
    } else client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
    socket.write(head);
    socket.on("error", () => client.destroy()).pipe(client);
    client.on("close", () => socket.destroy()).pipe(socket);
  }

  const statusOf = (error: unknown): number => (error instanceof Refusal ? 403 : 502);
  const server = createServer({ requestTimeout: 0 }, (incoming, response) => {
    forward(incoming, response).catch((error) => response.writeHead(statusOf(error)).end());
  })
    .on("connection", track)
    .on("connect", (incoming, client, head) => {
      tunnel(incoming, client, head).catch((error) => client.end(`HTTP/1.1 ${statusOf(error)} Not connected\r\n\r\n`));
    });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
    refused,
    unreachable,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

function upstreamFor(protocol: string, { host, port }: Destination, env: NodeJS.ProcessEnv): URL | null {
  const variable = (name: string): string => (env[name] || env[name.toUpperCase()] || "").trim();
  const text = variable(`${protocol.slice(0, -1)}_proxy`);
  const isExempt = variable("no_proxy")
    .split(/[\s,]+/)
    .map((entry) => entry.replace(/^\*?\./, ""))
    .some((entry) => entry === "*" || [host, `${host}:${port}`].some((name) => `.${name}`.endsWith(`.${entry}`)));
  return !text || isExempt || isLoopback(host) ? null : new URL(text.includes("://") ? text : `http://${text}`);
}

function connectTo(upstream: URL): Socket {
  const { host, port } = destinationOf(upstream);
  return upstream.protocol === "https:" ? connectSecurely({ host, port, servername: host }) : connect({ host, port });
}

function loginFor({ username, password }: URL): Record<string, string> {
  const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64");
  return username ? { "proxy-authorization": `Basic ${login}` } : {};
}

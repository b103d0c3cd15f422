import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { modelServer, type Script } from "../model-server.ts";

export type Incoming = { url: string; headers: IncomingHttpHeaders; raw: string };
export type Sent = { status: number; type: string; body: string | Buffer };

/** Passes a request on to the scripted model, at the path of one of its formats. */
export type Forward = (path: string, body: object) => Promise<Sent>;

const PIECE_BYTES = 61;

export const json = (status: number, value: object): Sent => ({
  status,
  type: "application/json",
  body: JSON.stringify(value),
});

/** A cloud on loopback, in front of a scripted model. What `serve` throws fails the test. */
export async function cloudFront(
  script: Script,
  serve: (incoming: Incoming, forward: Forward) => Promise<Sent> | Sent,
) {
  const model = await modelServer(script);
  const [seen, violations]: [Incoming[], string[]] = [[], []];
  const forward: Forward = async (path, body) => {
    const response = await fetch(model.baseUrl + path, { method: "POST", body: JSON.stringify(body) });
    return { status: response.status, type: response.headers.get("content-type") ?? "", body: await response.text() };
  };
  const server = createServer(async (request, response) => {
    const incoming = { url: request.url ?? "", headers: request.headers, raw: await text(request) };
    seen.push(incoming);
    try {
      const { status, type, body } = await serve(incoming, forward);
      response.writeHead(status, { "content-type": type });
      // The pieces end in the middle of frames.
      const bytes = Buffer.from(body);
      for (let at = 0; at < bytes.length; at += PIECE_BYTES)
        await nextTurn(response.write(bytes.subarray(at, at + PIECE_BYTES)));
    } catch (error) {
      violations.push(String(error));
      response.writeHead(400);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(violations, "requests that the cloud would refuse").toEqual([]);
  });
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen, requests: model.requests };
}

/** The access tokens of a sign-in service. */
export class Tokens {
  readonly valid = new Set<string>();
  issued = 0;
  seconds = 3600;

  issue(): Sent {
    const access_token = `minted-token-${++this.issued}`;
    this.valid.add(access_token);
    return json(200, { access_token, token_type: "Bearer", expires_in: this.seconds });
  }

  accepts({ authorization = "" }: IncomingHttpHeaders): boolean {
    return authorization.startsWith("Bearer ") && this.valid.has(authorization.slice("Bearer ".length));
  }
}

export function formIn({ headers, raw }: Incoming): Record<string, string> {
  expect(headers["content-type"]).toBe("application/x-www-form-urlencoded");
  return Object.fromEntries(new URLSearchParams(raw));
}

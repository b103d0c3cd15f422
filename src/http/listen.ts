import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import { messageOf, SetupError } from "../core/errors.ts";

export type Address = { host: string; port: number };

const REQUEST_MILLISECONDS = 30_000;
const CLOSING_MILLISECONDS = 5000;

/** `close` takes no more connections, and lets the requests under way finish. */
export async function listen(
  app: Hono,
  { host, port }: Address,
): Promise<{ url: string; close(milliseconds?: number): Promise<void> }> {
  const timeouts = { requestTimeout: REQUEST_MILLISECONDS, headersTimeout: REQUEST_MILLISECONDS };
  const server = createServer(timeouts, getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new SetupError(`darn cannot listen there (${messageOf(error)}).`, "Give another `--port` or `--host`.");
  }
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${bound.family === "IPv6" ? `[${bound.address}]` : bound.address}:${bound.port}`,
    close: async (milliseconds = CLOSING_MILLISECONDS) => {
      const patience = setTimeout(() => server.closeAllConnections(), milliseconds);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(patience);
    },
  };
}

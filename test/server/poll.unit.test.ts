import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { Home } from "../../src/run/home.ts";
import { poll } from "../../src/server/alerts/poll.ts";
import { parseConfig } from "../../src/server/config.ts";
import { Queue } from "../../src/server/queue/queue.ts";
import type { QueuedTask } from "../../src/server/tasks.ts";
import { tempFolder } from "../support/project.ts";
import { backendFor } from "./queue-suite.ts";

// A healthy cluster is polled in test/services. These are the answers that one does not give on demand.

const PAGE = { hits: { hits: [] } };
const json = (body: object) => (response: ServerResponse) => response.end(JSON.stringify(body));

test.for([
  ["a failed shard", json({ ...PAGE, _shards: { failed: 1 } }), /Only a part of logs could be searched/],
  ["a search that timed out", json({ ...PAGE, timed_out: true }), /Only a part/],
  ["another program", json({ name: "kibana" }), /no search result.*`url`/],
  ["a redirect", (response: ServerResponse) => response.writeHead(302, { location: "/" }).end(), /status 302/],
  ["a flood", (response: ServerResponse) => response.end(Buffer.alloc(2 ** 26 + 1)), /more than 64 MiB/],
] as const)("after %s, the next poll reads the same time again", async ([, answer, error]) => {
  const credentials: unknown[] = [];
  const server = createServer(({ headers }, response) => {
    credentials.push(headers.authorization);
    answer(response);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const config = parseConfig(`source.logs = { url = "${url}", index = "logs", auth-env = "LOGS_AUTH" }`);
  const env = { DARN_HOME: tempFolder(), LOGS_AUTH: "ann:secret" };
  const backend = await backendFor(env);
  const queue = new Queue<QueuedTask>(backend, 1000);
  const service = { env, home: new Home(env), config, settings: {}, backend, queue, log: () => {} };

  await expect(poll("logs", service, new AbortController().signal)).rejects.toThrow(error);
  expect(credentials).toEqual([`Basic ${btoa("ann:secret")}`]);
  expect(await backend.query("SELECT * FROM cursors")).toEqual([]);
});

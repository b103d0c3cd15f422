import { readdirSync } from "node:fs";
import { expect } from "vitest";
import { readEcsEvent } from "../../src/report/alerts/ecs-event.ts";
import { triage } from "../../src/server/alerts/triage.ts";
import { LANES } from "../../src/server/backend/backend.ts";
import { parseConfig } from "../../src/server/config.ts";
import { type Lease, Queue } from "../../src/server/queue/queue.ts";
import { entryOf, type QueuedTask } from "../../src/server/tasks.ts";
import { intakeOf } from "../support/forges/bot.ts";
import { githubEvent } from "../support/forges/github.ts";
import type { Stage } from "../support/forges/stage.ts";
import { ecsError } from "./deliveries.ts";
import { backendFor, limits } from "./queue-suite.ts";

/**
 * Queues as each released format wrote them, on SQLite and on PostgreSQL, never to be edited: a job of every kind, one
 * that is done and one whose worker died, an error that has started a run and one that has been seen once.
 */
export const STORED = "test/server/queues";
export const FORMATS = readdirSync(STORED);

const RULES = `
[[rule]]
error-type = "RangeError"
at-least = 2
repository = "github:alice/shop"
[[rule]]
repository = "github:alice/shop"`;

/** Expects the queue at `env` to go on where it stopped, and gives the tasks that were still to be done. */
export async function workOff(env: NodeJS.ProcessEnv): Promise<QueuedTask[]> {
  const backend = await backendFor(env);
  const [last] = await backend.query<{ at: number }>("SELECT MAX(added_at) AS at FROM jobs");
  const now = (last?.at ?? 0) + 600_000;
  const queue = new Queue<QueuedTask>(backend, 60_000, () => now);

  const leases: Lease<QueuedTask>[] = [];
  await queue.admit(limits());
  for (const lane of LANES) {
    for (let lease = await queue.take(lane); lease; lease = await queue.take(lane)) leases.push(lease);
  }
  leases.sort((one, other) => one.id - other.id);
  const kinds = ["mention", "label", "red-run", "review", "alert", "stop", "sentry-issue", "poll"];
  expect(leases.map(({ task }) => task.kind)).toEqual(kinds);
  expect(leases.filter(({ tries }) => tries > 1)).toMatchObject([{ tries: 2, costUsd: 0.5 }]);
  const done = await backend.query("SELECT verdict, cost_usd FROM jobs WHERE state = 'done'");
  expect(done).toEqual([{ verdict: "verified", cost_usd: 0.25 }]);
  expect(await backend.query("SELECT source FROM cursors")).toEqual([{ source: "logs" }]);

  const user = { id: 11, login: "alice" };
  const again = githubEvent({ slug: "alice/shop" }, "issue_comment", "alice", {
    action: "created",
    issue: { number: 7, title: "t", user },
    comment: { id: 401, body: "@darn fix this", user },
  });
  const intake = intakeOf({ forge: "github", env: {} } as Stage, again);
  expect(intake.kind === "job" && [await queue.add(entryOf(intake.job))]).toEqual([false]);

  const see = (fields: object) => {
    const event = readEcsEvent({ _id: "new", _source: ecsError({ "@timestamp": now, ...fields }) }) ?? expect.fail();
    return triage([event], { config: parseConfig(RULES), backend, queue }, now);
  };
  expect(await see({})).toBe("duplicate");
  expect(await see({ error: { type: "RangeError", message: "too far" } })).toBe("stored");
  return leases.map(({ task }) => task);
}

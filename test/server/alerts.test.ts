import { expect, test } from "vitest";
import { DAY } from "../../src/core/time.ts";
import { readEcsEvent } from "../../src/report/alerts/ecs-event.ts";
import type { ErrorEvent } from "../../src/report/alerts/event.ts";
import { triage } from "../../src/server/alerts/triage.ts";
import type { Backend } from "../../src/server/backend/backend.ts";
import { parseConfig } from "../../src/server/config.ts";
import { Queue } from "../../src/server/queue/queue.ts";
import type { QueuedTask } from "../../src/server/tasks.ts";
import { tempFolder } from "../support/project.ts";
import { ecsError, elasticDelivery, sentryDelivery } from "./deliveries.ts";
import { backendFor } from "./queue-suite.ts";
import { sentryApi } from "./sentry-api.ts";
import { serve } from "./serve.ts";

const RULE = '[[rule]]\nrepository = "gitea:acme/shop"\n';
const NOW = 20_000 * DAY;

const event = (id: unknown, rest: Partial<ErrorEvent> = {}): ErrorEvent => ({
  ...(readEcsEvent(ecsError()) as ErrorEvent),
  ...{ id: String(id), at: null },
  ...rest,
});

async function alertsIn(backend: Backend) {
  const rows = await backend.query<{ task: string }>("SELECT task FROM jobs WHERE subject LIKE 'alert:%' ORDER BY id");
  return rows.map(({ task }) => JSON.parse(task));
}

async function withRules(rules: string) {
  const backend = await backendFor({ DARN_HOME: tempFolder() });
  const means = { config: parseConfig(rules), backend, queue: new Queue<QueuedTask>(backend, 1000) };
  const see = (events: ErrorEvent | ErrorEvent[], now = NOW) => triage([events].flat(), means, now);
  return { see, alerts: () => alertsIn(backend) };
}

test("ten thousand events of one error make one run, until its quiet days are over", async () => {
  const { see, alerts } = await withRules(`${RULE}at-least = 5`);
  await Promise.all(Array.from({ length: 50 }, (_, id) => see(event(id), NOW + id)));
  const first = event(0);
  for (let batch = 1; batch < 200; batch++) {
    await see(
      Array.from({ length: 50 }, (_, at) => ({ ...first, id: `${batch}.${at}` })),
      NOW + batch,
    );
  }
  expect(await alerts()).toHaveLength(1);

  for (const id of "abcde") await see(event(id), NOW + 8 * DAY);
  const [earlier, later, ...rest] = await alerts();
  expect([later.subject, rest]).toEqual([earlier.subject, []]);
});

test("a storm of different errors starts only so many runs in a day", async () => {
  const { see, alerts } = await withRules(`${RULE}daily-runs = 2`);
  const storm = [..."abcde"].map((group) => event(group, { group }));
  const effects = await Promise.all(storm.map((one) => see(one)));
  expect(effects).toEqual(["stored", "stored", "capped", "capped", "capped"]);
  await see(storm, NOW + DAY);
  expect(await alerts()).toHaveLength(4);
});

test("counts each event once, and only within the rule's time", async () => {
  const { see } = await withRules(`${RULE}at-least = 3\nwithin = 60`);
  const effects = [];
  for (const [id, seconds] of [
    ["a", 0],
    ["b", 30],
    ["b", 31],
    ["c", 61],
    ["d", 62],
  ] as const) {
    effects.push(await see(event(id), NOW + seconds * 1000));
  }
  expect(effects).toEqual(["counted", "counted", "counted", "counted", "stored"]);
  expect(await see(event("late", { at: NOW - 61_000, group: "other" }))).toBe("ignored");
});

test("the first rule that fits decides, and variables are kept back unless it asks", async () => {
  const { see, alerts } = await withRules(`
    [[rule]]
    error-type = "*.Timeout*"
    outcome = "ignore"
    ${RULE}service = "shop"
    environment = "prod*"
    outcome = "pull-request"
    ${RULE}service = "shop"
    variables = true`);
  const variables = { card: "4242" };
  expect(await see(event(1, { errorType: "net.TimeoutError" }))).toBe("ignored");
  expect(await see(event(2, { services: ["shopping"] }))).toBe("ignored");
  await see(event(3, { variables }));
  await see(event(4, { variables, environment: null }));
  const repository = { forge: "gitea", slug: "acme/shop" };
  expect(await alerts()).toMatchObject([
    {
      outcome: "pull-request",
      repository,
      title: "TypeError: no price",
      release: "1.4.0",
      text: expect.not.stringContaining("4242"),
    },
    { outcome: "report", text: expect.stringContaining("card = 4242") },
  ]);
});

test("takes documents from an Elastic webhook, and fetches the issue that a Sentry webhook names", async () => {
  const sentry = await sentryApi();
  const env = { ...sentry.env, SENTRY_CLIENT_SECRET: "made-by-sentry" };
  const { url, home, logged } = await serve([], { config: `${RULE}service = "shop"`, env });
  const hits = [{ _id: "1", _source: ecsError() }, { message: "No error." }, null];
  expect((await fetch(`${url}/hooks/elastic`, elasticDelivery({ hits }))).status).toBe(202);
  const stranger = elasticDelivery({ hits: [ecsError({ service: { name: "other" } })] });
  expect(await (await fetch(`${url}/hooks/elastic`, stranger)).text()).toContain("No rule asks for this error");
  const about = (action: string) =>
    sentryDelivery(
      { action, data: { issue: { web_url: sentry.issue, project: { slug: "shop" } } } },
      env.SENTRY_CLIENT_SECRET,
    );
  expect((await fetch(`${url}/hooks/sentry`, about("resolved"))).status).toBe(200);
  expect((await fetch(`${url}/hooks/sentry`, about("created"))).status).toBe(202);
  await logged(/fetched an issue/);
  expect(await alertsIn(await backendFor({ DARN_HOME: home }))).toMatchObject([
    { title: "TypeError: no price" },
    { title: "KeyError: 'price'", url: sentry.issue, release: "shop@1.4.0" },
  ]);
});

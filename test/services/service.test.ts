import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { text as textOf } from "node:stream/consumers";
import { promisify } from "node:util";
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { PATIENTLY } from "../sandbox/machine.ts";
import { ecsError, elasticDelivery, SECRET, sentryDelivery } from "../server/deliveries.ts";
import { startOpenSearch } from "../server/opensearch.ts";
import { startPostgres } from "../server/postgres.ts";
import { backendFor } from "../server/queue-suite.ts";
import { REST_EVENT, sentryApi } from "../server/sentry-api.ts";
import { serve, startService } from "../server/serve.ts";
import { darnIn } from "../support/darn.ts";
import { startGitea } from "../support/gitea.ts";
import { modelServer, type Script } from "../support/model-server.ts";
import { git, plainFolder, writeFiles } from "../support/project.ts";
import { call, patch, submit, write } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

needs("bwrap", "gitea", "postgres");

const SHOP = {
  "package.json": '{ "scripts": { "test": "node --test" } }\n',
  "cart.js": "exports.label = function label(item) {\n  return item.brand.name + item.title;\n};\n",
};
const TEST = `const { label } = require("./cart.js");
require("node:test")("no brand", () => require("node:assert").equal(label({ title: "Tea" }), "Tea"));\n`;
const REPRODUCE = [write("cart.test.js", TEST), call("reproduce", { command: "node --test cart.test.js" })];
const REPAIR = [patch("cart.js", "item.brand.name", '(item.brand?.name ?? "")'), submit("An item may have no brand.")];

const startAll = () => [startGitea(), startPostgres()] as const;
let started: ReturnType<typeof startAll> | undefined;
let gitea: Awaited<ReturnType<typeof startGitea>>;
let postgres: Awaited<ReturnType<typeof startPostgres>>;
beforeEach(async () => {
  started ??= startAll();
  [gitea, postgres] = await Promise.all(started);
});
afterAll(() => Promise.allSettled((started ?? []).map(async (service) => (await service).stop())));

async function model(script: Script) {
  const server = await modelServer(script);
  return { server, flags: ["--model", "compatible/scripted", "--base-url", server.baseUrl] };
}

/** Runs a program beside a deployed copy of the shop, which is in no repository. */
async function inProduction(program: string) {
  const cwd = plainFolder({ ...SHOP, "main.js": program });
  return (await promisify(execFile)(process.execPath, ["main.js"], { cwd, env: {} })).stdout;
}

/** Moves the default branch on, so that a frame of the release points at another line there. */
function pushAfterRelease(root: string) {
  writeFiles(root, { "cart.js": `${"// Written later.\n".repeat(9)}${SHOP["cart.js"]}` });
  git(root, "commit", "--quiet", "--all", "--message", "Explain the cart");
  git(root, "push", "--quiet", "--tags", "origin", "main");
}

async function expectOnePullRequest({ slug, root }: { slug: string; root: string }) {
  const [pull, ...others] = await gitea.api("alice", "GET", `/repos/${slug}/pulls?state=all`);
  expect(others).toEqual([]);
  expect(pull.body).toContain("TypeError");
  git(root, "fetch", "--quiet", "origin", pull.head.ref);
  git(root, "checkout", "--quiet", "FETCH_HEAD");
  await promisify(execFile)(process.execPath, ["--test", "cart.test.js"], { cwd: root, env: {} });
}

/** Stands in for Sentry's server: it takes the SDK's envelopes, and gives each event as an alert rule's webhook would. */
async function sentryServer() {
  const hooks: object[] = [];
  const server = createServer(async (request, response) => {
    const [, kind = "", payload = ""] = (await textOf(request)).split("\n");
    if (JSON.parse(kind).type === "event") {
      const url = "https://sentry.example/api/0/projects/acme/shop/events/1/";
      hooks.push({ action: "triggered", data: { event: { ...JSON.parse(payload), issue_id: "42", url } } });
    }
    response.end("{}");
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return { hooks, dsn: `http://key@127.0.0.1:${(server.address() as AddressInfo).port}/7` };
}

test("an error that the Sentry SDK captured ends in one pull request, though a worker is killed on the way", async () => {
  const shop = await gitea.newRepository(SHOP);
  const { hooks, dsn } = await sentryServer();
  await inProduction(`
    const Sentry = require(${JSON.stringify(createRequire(import.meta.url).resolve("@sentry/node"))});
    Sentry.init({ dsn: "${dsn}", release: "${git(shop.root, "rev-parse", "HEAD").trim()}", skipOpenTelemetrySetup: true });
    try { require("./cart.js").label({ title: "Tea" }); } catch (error) { Sentry.captureException(error); }
    Sentry.close(60000);`);
  expect(hooks).toHaveLength(1);
  pushAfterRelease(shop.root);

  const { server, flags } = await model([REPRODUCE, { stall: true }, REPAIR]);
  const config = `lease = 15\n[[rule]]\nservice = "shop"\nrepository = "gitea:${shop.slug}"\noutcome = "pull-request"`;
  const options = { config, env: { ...gitea.env, DATABASE_URL: postgres.newDatabase() } };
  const [{ url }, doomed] = await Promise.all([
    serve(["--concurrency", "0"], options),
    startService(["worker", ...flags], options),
  ]);
  const deliver = async () => (await fetch(`${url}/hooks/sentry`, sentryDelivery(hooks[0]))).status;
  expect([await deliver(), await deliver()]).toEqual([202, 200]);

  await vi.waitUntil(() => server.requests.length === 2, PATIENTLY);
  doomed.child.kill("SIGKILL");
  const heir = await startService(["worker", ...flags], options);
  expect(await heir.logged(/^run done/)).toMatchObject({ verdict: "verified", try: 2 });
  expect(server.requests[0]?.text).toMatch(/cart\.js:2/);
  expect(server.requests[0]?.text).not.toContain("Written later");
  expect(server.requests).toHaveLength(3);
  await expectOnePullRequest(shop);
  expect(git(shop.root, "show", "HEAD:cart.js")).toContain("Written later");
  expect(await (await backendFor(options.env)).journal.list(9)).toContainEqual(
    expect.objectContaining({ verdict: "verified" }),
  );
});

test("a report maps the frames at the release's tag", async () => {
  const { slug, root } = await gitea.newRepository(SHOP);
  git(root, "tag", "v1.4.0");
  const released = git(root, "rev-parse", "HEAD").trim();
  pushAfterRelease(root);
  const darn = await serve([], { config: `[[rule]]\nrepository = "gitea:${slug}"`, env: gitea.env });
  const error = { type: "TypeError", stack_trace: "TypeError: no brand\n    at label (/srv/app/cart.js:2:21)" };
  await fetch(`${darn.url}/hooks/elastic`, elasticDelivery({ hits: [ecsError({ error })] }));

  await darn.logged(/^run done/);
  const [{ body }] = await gitea.api("alice", "GET", `/repos/${slug}/issues/1/comments`);
  expect(body).toContain(released);
  expect(body).toContain("`cart.js:2`");
});

test("`darn fix --pr` takes a Sentry issue's address to a pull request", async () => {
  const { slug, root } = await gitea.newRepository(SHOP);
  const frames = [{ absPath: "/srv/app/cart.js", function: "label", lineNo: 2 }];
  const values = [{ type: "TypeError", value: "Cannot read properties of undefined", stacktrace: { frames } }];
  const sentry = await sentryApi({ ...REST_EVENT, entries: [{ type: "exception", data: { values } }] });
  const env = { ...gitea.env, ...sentry.env };
  const { result } = await darnIn(root).fixWith([REPRODUCE, REPAIR], ["--issue", sentry.issue, "--pr"], { env });
  expect(result.delivery).toMatchObject({ kind: "pull-request" });
  await expectOnePullRequest({ slug, root });
});

test("a writer's stop ends a run on a busy worker, and a reader's does not", async () => {
  const { server, flags } = await model([{ stall: true }]);
  const options = { env: { ...gitea.env, DATABASE_URL: postgres.newDatabase() } };
  const [{ url }, worker] = await Promise.all([
    serve(["--concurrency", "0"], options),
    startService(["worker", "--concurrency", "1", ...flags], options),
  ]);
  const { slug } = await gitea.newRepository(SHOP, { url: `${url}/hooks/gitea`, secret: SECRET });
  await gitea.api("alice", "POST", `/repos/${slug}/issues`, { title: "Labels crash", body: "@darn fix this" });
  await vi.waitUntil(() => server.requests.length === 1, PATIENTLY);

  const comments = `/repos/${slug}/issues/1/comments`;
  await gitea.api("eve", "POST", comments, { body: "@darn stop" });
  await worker.logged(/stop refused/);
  await gitea.api("alice", "POST", comments, { body: "@darn stop" });
  expect(await worker.logged(/stop accepted/)).toMatchObject({ stopped: 1 });
  await worker.logged(/job abandoned/);
  expect((await gitea.api("alice", "GET", comments))[0].body).toContain("**darn stopped.** It was told to stop.");
});

describe("with OpenSearch", () => {
  needs("opensearch");
  let starting: ReturnType<typeof startOpenSearch> | undefined;
  let opensearch: Awaited<ReturnType<typeof startOpenSearch>>;
  beforeEach(async () => {
    starting ??= startOpenSearch();
    opensearch = await starting;
  });
  afterAll(() => opensearch?.stop());

  test("ten thousand events of an error in OpenSearch end in one pull request, and a webhook finds the next", async () => {
    const shop = await gitea.newRepository(SHOP);
    const stack = await inProduction(
      'try { require("./cart.js").label({}); } catch ({ stack }) { console.log(stack); }',
    );
    const logged = ecsError({ error: { type: "TypeError", stack_trace: stack } });
    // The rule is met only by the very last, which lies past the 10,000 hits of one search.
    await opensearch.index("logs-shop", [...Array(10_001).fill(logged), { message: "All is well." }]);
    await opensearch.index("logs-rare", [{ "@timestamp": Date.now(), "error.type": "Quiet" }]);

    const { flags } = await model([REPRODUCE, REPAIR]);
    const config = `
    source.polled = { url = "${opensearch.url}", index = "logs-s*", query = "service.environment:production", every = 3600 }
    source.asked = { url = "${opensearch.url}", index = "logs-rare", every = 0 }
    [[rule]]
    service = "shop"
    at-least = 10001
    repository = "gitea:${shop.slug}"
    outcome = "pull-request"
    [[rule]]
    repository = "gitea:${shop.slug}"
    show-in-public = true`;
    const darn = await serve(flags, { config, env: gitea.env });
    expect(await darn.logged(/^run done/)).toMatchObject({ verdict: "verified" });
    await expectOnePullRequest(shop);

    expect((await fetch(`${darn.url}/hooks/elastic`, elasticDelivery({ source: "asked" }))).status).toBe(202);
    const reports = () => gitea.api("alice", "GET", `/repos/${shop.slug}/issues?type=issues`);
    await vi.waitFor(
      async () => expect(await reports()).toMatchObject([{ title: expect.stringMatching(/^Quiet/) }]),
      PATIENTLY,
    );
  });

  test("a query that is wrong is logged with the reason", async () => {
    await opensearch.index("logs-wrong", [ecsError()]);
    const config = `
      source.wrong = { url = "${opensearch.url}", index = "logs-wrong", query = "level:(" }
      rule = [{ outcome = "ignore" }]`;
    const darn = await serve([], { config });
    expect((await darn.logged(/^try failed/)).error).toMatch(/status 400: Failed to parse query/);
  });
});

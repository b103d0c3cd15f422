import { once } from "node:events";
import { request } from "node:http";
import { expect, test, vi } from "vitest";
import { PATIENTLY } from "../sandbox/machine.ts";
import { darnIn } from "../support/darn.ts";
import { plainFolder } from "../support/project.ts";
import { elasticDelivery, giteaMention, SECRET, sentryDelivery } from "./deliveries.ts";
import { backendFor } from "./queue-suite.ts";
import { serve } from "./serve.ts";

const SENDERS = ["github", "gitlab", "gitea", "sentry", "elastic"];

async function send(url: string, sender: string, delivery: RequestInit) {
  const response = await fetch(`${url}/hooks/${sender}`, { method: "POST", ...delivery });
  return `${response.status} ${((await response.json()) as { result: string }).result}`;
}

test("starts with no set-up, on loopback, refuses every hook while it has no secret, and stops cleanly", async () => {
  const { url, child, ended } = await serve([], { env: { DARN_WEBHOOK_SECRET: "" } });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
  const signedWithNothing = { gitea: giteaMention({}, ""), sentry: sentryDelivery({}, ""), elastic: { body: "{}" } };
  for (const [sender, delivery] of Object.entries(signedWithNothing)) {
    expect(await send(url, sender, delivery)).toBe("401 unauthorized");
  }
  child.kill("SIGTERM");
  expect(await ended).toMatchObject({ status: 0, stdout: "" });
});

test("answers each kind of delivery with its status, and has a job on disk by the time it says so", async () => {
  const { url, home, child, ended } = await serve(["--concurrency", "0"]);
  for (const sender of SENDERS) expect(await send(url, sender, { body: "{}" })).toBe("401 unauthorized");
  const basic = { body: "{}", headers: { authorization: `Basic ${btoa(`kibana:${SECRET}`)}` } };
  const answers = [
    ["forgejo", giteaMention({}), "404 unknown"],
    ["gitea/", giteaMention({}), "404 unknown"],
    ["gitea", giteaMention({}, "wrong"), "401 unauthorized"],
    ["sentry", sentryDelivery({}, "wrong"), "401 unauthorized"],
    ["elastic", elasticDelivery({}, "wrong"), "401 unauthorized"],
    ["sentry", sentryDelivery("words"), "400 malformed"],
    ["elastic", elasticDelivery(null), "400 malformed"],
    ["sentry", sentryDelivery({ action: "created" }), "200 ignored"],
    ["elastic", elasticDelivery({ source: "toString" }), "200 ignored"],
    ["elastic", basic, "200 ignored"],
    ["gitea", giteaMention({ text: "Thanks." }), "200 ignored"],
    ["gitea", giteaMention({}), "202 stored"],
    ["gitea", giteaMention({}), "200 duplicate"],
  ] as const;
  for (const [sender, delivery, answer] of answers) expect(await send(url, sender, delivery), sender).toBe(answer);

  const metrics = await (await fetch(`${url}/metrics`)).text();
  expect(metrics).toContain('darn_jobs{state="waiting"} 1\n');
  expect(metrics).toContain('darn_deliveries_total{sender="gitea",result="unauthorized"} 2\n');

  const backend = await backendFor({ DARN_HOME: home });
  await backend.query("CREATE TRIGGER full BEFORE INSERT ON jobs BEGIN SELECT RAISE(FAIL, 'disk full'); END");
  expect(await send(url, "gitea", giteaMention({ comment: 2 }))).toBe("503 unavailable");
  child.kill("SIGKILL");
  expect((await ended).stderr).not.toContain(SECRET);
  expect(await backend.query("SELECT repository FROM jobs")).toEqual([{ repository: "gitea:acme/shop" }]);
});

test("with a token for its metrics, shows them to that token alone", async () => {
  const env = { DARN_METRICS_TOKEN: "metrics-token-marker", DARN_UI_TOKEN: "dashboard-token-marker" };
  const { url } = await serve(["--concurrency", "0"], { env });
  const status = async (path: string, token = "") =>
    (await fetch(url + path, { headers: token ? { authorization: `Bearer ${token}` } : {} })).status;
  const tokens = ["", env.DARN_UI_TOKEN, env.DARN_METRICS_TOKEN];
  expect(await Promise.all(tokens.map((token) => status("/metrics", token)))).toEqual([401, 401, 200]);
  expect([await status("/healthz"), await status("/", env.DARN_METRICS_TOKEN)]).toEqual([200, 401]);
});

test("without that token, shows its metrics to this machine alone", async () => {
  const status = async (url: string, headers = {}) => {
    const asking = request(`${url.replace("0.0.0.0", "127.0.0.1")}/metrics`, { headers, agent: false }).end();
    return (await once(asking, "response"))[0].resume().statusCode;
  };
  const { url } = await serve(["--concurrency", "0"]);
  const requests = [{}, { "x-forwarded-for": "192.0.2.1" }, { host: "darn.example.com" }];
  expect(await Promise.all(requests.map((headers) => status(url, headers)))).toEqual([200, 401, 401]);
  expect(await status((await serve(["--concurrency", "0", "--host", "0.0.0.0"])).url)).toBe(401);
});

test("logs an address that signs in to the dashboard", async () => {
  const { url = "" } = await (await serve(["--concurrency", "0"])).logged(/^dashboard$/);
  expect((await fetch(url, { redirect: "manual" })).headers.get("set-cookie")).toMatch(/^darn/);
});

test("says at the start what a run and a day may spend", async () => {
  expect(await (await serve()).logged(/spending limits/)).toMatchObject({
    runUsd: 5,
    runUnpricedTokens: 2_000_000,
    dailyUsd: 50,
    dailyUnpricedTokens: 20_000_000,
  });
});

test("refuses a body past the limit without waiting for its end", async () => {
  const { url } = await serve();
  const declared = { "content-length": String(2 ** 30) };
  for (const [headers, start] of [
    [declared, 1],
    [{}, 5 * 2 ** 20 + 1],
  ] as const) {
    const sending = request(`${url}/hooks/github`, { method: "POST", headers, agent: false }).on("error", () => {});
    sending.write(Buffer.alloc(start));
    expect((await once(sending, "response"))[0].statusCode).toBe(413);
    sending.destroy();
  }
});

test("says at the start what a run would miss", async () => {
  const { lines } = await serve([], { env: { PATH: "/nowhere" } });
  const missing = () => lines().flatMap(({ message, what }) => (message === "missing" ? [what] : []));
  await vi.waitFor(() => expect(missing()).toEqual(["forge", "git", "sandbox", "model"]), PATIENTLY);
});

test.for([
  ["", /no address. Set DARN_GITEA_URL/],
  ["ftp://git.example", /DARN_GITEA_URL is no usable address/],
] as const)("says at the start that a token is of no use with the address %j", async ([DARN_GITEA_URL, detail]) => {
  const { logged } = await serve([], { env: { DARN_GITEA_TOKEN: "token-marker", DARN_GITEA_URL } });
  expect(await logged(/missing/)).toMatchObject({ what: "forge", detail: expect.stringMatching(detail) });
});

test("says why a job cannot run, and goes on serving", { tags: "slow" }, async () => {
  const { url, logged } = await serve();
  await send(url, "gitea", giteaMention({}));
  expect(await logged(/try failed/)).toMatchObject({ error: expect.stringMatching(/no token for Gitea/), try: 1 });
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
});

test.for([
  [["--port", "http"], {}, /whole number from 0 to 65535/],
  [["--config", "bad.toml"], {}, /bad\.toml: `rule\.1\.repository` is not valid \(expected FORGE:OWNER\/NAME/],
  [["--config", "spend.toml"], {}, /needs a limit on each run.*--max-cost/],
  [[], { DATABASE_URL: "mysql://localhost/darn" }, /DATABASE_URL is no PostgreSQL address/],
] as const)("does not start with %j %j", async ([args, env, message]) => {
  const folder = plainFolder({
    "bad.toml": '[[rule]]\nrepository = "acme/shop"\n',
    "spend.toml": "\uFEFF[limits]\r\ndaily-cost = 4\r\n",
  });
  const { status, stderr } = await darnIn(folder).run(["serve", "--port", "0", ...args], { env });
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

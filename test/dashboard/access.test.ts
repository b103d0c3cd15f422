import { once } from "node:events";
import { expect, it } from "vitest";
import { darnIn } from "../support/darn.ts";
import { openDashboard, TOKEN } from "../support/dashboard.ts";
import { tempFolder } from "../support/project.ts";

it("shows nothing without the token", async () => {
  const { send, journal, origin } = await openDashboard();
  await journal.begin({ id: "one", kind: "fix", folder: "/shop", title: "A private title" });
  const strangers: Record<string, string>[] = [
    {},
    { authorization: `Bearer ${TOKEN}x` },
    { cookie: `darn${new URL(origin).port}=${TOKEN}` },
  ];
  for (const path of ["/", "/charts", "/runs/one", "/runs/missing", "/?token=wrong", "/?token="]) {
    for (const headers of strangers) {
      const { status, body } = await send(path, headers);
      expect([path, status, body.includes("private title")]).toEqual([path, 401, false]);
    }
  }
  expect((await send("/runs/one/cancel", { origin }, {})).status).toBe(401);
});

it("exchanges the token for a cookie that scripts cannot read, and takes it out of the address", async () => {
  const { send } = await openDashboard();
  const { status, headers } = await send(`/charts?days=7&token=${TOKEN}`);
  const [cookie = ""] = headers["set-cookie"] ?? [];
  expect([status, headers.location]).toEqual([303, "/charts?days=7"]);
  expect(cookie).toMatch(/; HttpOnly; SameSite=Lax$/);
  expect(cookie).not.toContain(TOKEN);
  expect((await send("/", { cookie: cookie.split(";")[0] as string })).status).toBe(200);
});

it("signs in by form, and then goes only to a page of its own", async () => {
  const { send, origin } = await openDashboard();
  const signIn = (token: string, next: string) => send("/sign-in", { origin }, { token, next });
  expect((await signIn(` ${TOKEN}\n`, "/runs/one")).headers.location).toBe("/runs/one");
  expect((await signIn(TOKEN, "//elsewhere.invalid")).headers.location).toBe("/");
  const refusal = await signIn("wrong", "/");
  expect([refusal.status, refusal.headers["set-cookie"]]).toEqual([401, undefined]);
});

it("answers only to addresses, localhost and the names that it was given", async () => {
  const { get } = await openDashboard(undefined, { DARN_UI_HOSTS: " Darn.example.invalid, " });
  const statuses = {
    "localhost:1": 200,
    "[::1]:1": 200,
    "darn.example.invalid": 200,
    "other.invalid": 403,
    "localhost.other.invalid": 403,
  };
  for (const [host, status] of Object.entries(statuses))
    expect([host, (await get("/", { host })).status]).toEqual([host, status]);
});

it("takes a cookie's orders only from its own pages", async () => {
  const { send, origin, journal } = await openDashboard();
  await journal.put("one", "sitting", { key: "first", questions: [] });
  await journal.begin({ id: "one", kind: "fix", folder: "/shop", title: "One" });
  const cookie = (await send(`/?token=${TOKEN}`)).headers["set-cookie"]?.[0]?.split(";")[0] as string;
  const cancel = async (headers: object) => (await send("/runs/one/cancel", { cookie, ...headers }, {})).status;
  for (const headers of [{}, { origin: "null" }, { origin: "http://127.0.0.1:1" }])
    expect(await cancel(headers)).toBe(403);
  expect(await journal.read("one", "orders")).toEqual([]);
  expect(await cancel({ origin })).toBe(303);
});

it("sends its policy with errors too", async () => {
  const { get, send } = await openDashboard();
  for (const { headers } of [
    await get("/"),
    await get("/runs/missing"),
    await send("/"),
    await get("/", { host: "other.invalid" }),
  ]) {
    expect(headers["content-security-policy"]).toMatch(
      /^default-src 'none'.*script-src 'sha256-[^ ]+';.*frame-ancestors 'none'$/,
    );
  }
});

it("prints an address with a fresh token, says when its port is taken, and stops cleanly", async () => {
  const darn = darnIn(tempFolder());
  const { child, ended } = darn.start(["ui", "--port", "0", "--json"]);
  const url = new URL(JSON.parse(String(await once(child.stdout, "data"))).url);
  expect(url.href).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);
  expect((await fetch(url, { redirect: "manual" })).status).toBe(303);
  expect(await darn.run(["ui", "--port", url.port])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--port"),
  });
  child.kill("SIGINT");
  expect((await ended).status).toBe(0);
});

it("refuses a token that could be guessed", async () => {
  await expect(openDashboard(undefined, { DARN_UI_TOKEN: "secret" })).rejects.toThrow("at least 16");
});

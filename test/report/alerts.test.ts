import fc from "fast-check";
import { expect, test } from "vitest";
import { readTraces } from "../../src/languages/traces.ts";
import { readEcsEvent } from "../../src/report/alerts/ecs-event.ts";
import { describeEvent, type ErrorEvent } from "../../src/report/alerts/event.ts";
import { sentryEventAddress } from "../../src/report/alerts/sentry-address.ts";
import { readSentryEvent } from "../../src/report/alerts/sentry-event.ts";
import { fetchSentryIssue } from "../../src/report/alerts/sentry-issue.ts";
import { ecsError } from "../server/deliveries.ts";
import { REST_EVENT, sentryApi } from "../server/sentry-api.ts";
import { darnIn } from "../support/darn.ts";
import { repository } from "../support/project.ts";

const tracesOf = (event: ErrorEvent | null) => readTraces(describeEvent(event as ErrorEvent));

test.for([
  ["/srv/cart.py", {}, "/srv/cart.py", "ValueError"],
  ["app:///src/cart.ts", {}, "src/cart.ts", "ValueError"],
  ["Cart.java", { module: "com.acme.Cart" }, "com/acme/Cart.java", "java.lang.ValueError"],
  ["/build/cart.go", {}, "/build/cart.go", "panic"],
  ["src/cart.rs", {}, "src/cart.rs", "panic"],
] as const)(
  "a Sentry event in %s becomes a trace that starts where it was raised",
  ([filename, more, file, errorType]) => {
    const frames = [30, 12].map((lineno) => ({ filename, lineno, function: "total", ...more }));
    const module = filename.endsWith("java") ? "java.lang" : null;
    const values = [{ type: "ValueError", module, value: "no price", stacktrace: { frames } }];
    expect(tracesOf(readSentryEvent({ event_id: "1", exception: { values } }))).toMatchObject([
      {
        errorType,
        message: "no price",
        frames: [
          { file, line: 12 },
          { file, line: 30 },
        ],
      },
    ]);
  },
);

test("of a chain of exceptions, the last is the one reported, and its cause is kept", () => {
  const values = ["KeyError", "CartError"].map((type, at) => ({
    type,
    stacktrace: { frames: [{ filename: "a.py", lineno: at + 1 }] },
  }));
  const event = readSentryEvent({ event_id: "1", exception: { values } });
  expect(event?.errorType).toBe("CartError");
  expect(tracesOf(event).map(({ errorType }) => errorType)).toEqual(["KeyError", "CartError"]);
});

test("fetches an issue's latest event, with its code and variables", async () => {
  const { issue, env } = await sentryApi();
  const event = await fetchSentryIssue(issue, env);
  expect(event).toMatchObject({ release: "shop@1.4.0", environment: "production", services: ["7"], url: issue });
  expect(tracesOf(event)[0]?.frames[0]).toMatchObject({ file: "/srv/shop/cart.py", code: 'return item["price"]' });
  expect(describeEvent(event as ErrorEvent)).toContain('item = {"owner":"ann"}');
  await expect(fetchSentryIssue(issue, { ...env, SENTRY_AUTH_TOKEN: "other" })).rejects.toThrow(
    /status 401.*event:read/,
  );
});

test("a Sentry issue's address is a report on the command line", async () => {
  const { issue, env } = await sentryApi();
  const darn = darnIn(repository({ "shop/cart.py": 'def total(item):\n    return item["price"]\n' }));
  const { result } = await darn.json<{ locations: object[] }>(["locate", "--issue", issue], { env });
  expect(result.locations[0]).toMatchObject({ file: "shop/cart.py", line: 2 });
  const refused = await darn.run(["fix", "--pr", "--issue", issue], { env: { SENTRY_URL: env.SENTRY_URL } });
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining("Set SENTRY_AUTH_TOKEN") });
});

test.for([
  [
    "https://acme.sentry.io/issues/42/?project=7",
    "https://acme.sentry.io/api/0/organizations/acme/issues/42/events/latest/",
  ],
  [
    "https://de.sentry.io/organizations/acme/issues/42/events/ab1/",
    "https://de.sentry.io/api/0/organizations/acme/issues/42/events/ab1/",
  ],
  [
    "https://own.example/s/organizations/acme/issues/42",
    "https://own.example/s/api/0/organizations/acme/issues/42/events/latest/",
  ],
  ["http://acme.sentry.io/issues/42/", null],
  ["https://acme.sentry.io.example/issues/42/", null],
  ["https://sentry.io@other.example/organizations/acme/issues/42/", null],
  ["https://own.example/acme/shop/issues/42", null],
] as const)("the token for %s goes to %s", ([page, address]) => {
  expect(sentryEventAddress(page, { SENTRY_URL: "https://own.example/s/" })).toBe(address);
});

test("reads ECS fields whether they are nested or dotted", () => {
  const nested = ecsError();
  const dotted = Object.entries(nested).flatMap(([top, value]) =>
    typeof value === "string" ? [[top, value]] : Object.entries(value).map(([name, leaf]) => [`${top}.${name}`, leaf]),
  );
  expect(readEcsEvent({ _source: Object.fromEntries(dotted) })).toEqual(readEcsEvent(nested));
  expect(tracesOf(readEcsEvent(nested))).toMatchObject([{ frames: [{ file: "/app/cart.js", line: 3 }] }]);
});

test("groups errors by their frames or fixed words, not by values, lines or releases", () => {
  const groupOf = (message: string, frame?: string) =>
    readEcsEvent({ error: { type: "E", message, stack_trace: frame && `E: ${message}\n    at ${frame}` } })?.group;
  expect(groupOf("ann", "f (/r/a1b2/c.js:3:1)")).toBe(groupOf("bob", "f (/r/9f8e/c.js:5:1)"));
  expect(groupOf("ann", "f (/c.js:3:1)")).not.toBe(groupOf("ann", "g (/c.js:3:1)"));
  expect(groupOf("order 12 of 'ann'")).toBe(groupOf("order 345 of 'bob'"));
  expect(groupOf("no order")).not.toBe(groupOf("no cart"));
});

test("any field may hold anything", () => {
  const fields = [...Object.keys(REST_EVENT), "exception", "timestamp", "error", "service", "@timestamp", "_id"];
  const property = fc.property(fc.dictionary(fc.constantFrom(...fields), fc.jsonValue()), (odd) => {
    for (const event of [readSentryEvent({ ...REST_EVENT, ...odd }), readEcsEvent(ecsError(odd))]) {
      if (event) expect(describeEvent(event)).toContain("was raised");
    }
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
  expect(readSentryEvent({ ...REST_EVENT, tags: null, release: [], exception: 3 })?.errorType).toBe("KeyError");
});

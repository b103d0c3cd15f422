import { expect, onTestFinished, test } from "vitest";
import { DAY } from "../../src/core/time.ts";
import type { Lane } from "../../src/server/backend/backend.ts";
import { openBackend } from "../../src/server/backend/index.ts";
import type { QueueLimit, QueueLimits } from "../../src/server/queue/admission.ts";
import { type Lease, MAX_TRIES, Queue, type QueueEntry } from "../../src/server/queue/queue.ts";

const LEASE = 60_000;
const NONE = { runs: Infinity, dailyUsd: Infinity };

export const limits = (overall: Partial<QueueLimit> = {}, each: Partial<QueueLimit> = {}, runUsd = 0): QueueLimits => ({
  overall: { ...NONE, ...overall },
  of: () => ({ ...NONE, ...each }),
  runUsd,
  usdPerToken: runUsd / 1000,
});

export async function backendFor(env: NodeJS.ProcessEnv) {
  const backend = await openBackend(env);
  onTestFinished(backend.close);
  return backend;
}

const entry = (key: string, rest: Partial<QueueEntry<string>> = {}): QueueEntry<string> => ({
  ...{ key, subject: key, repository: "one", lane: "runs", task: key },
  ...rest,
});
const tasks = (leases: Lease<string>[]) => leases.map(({ task }) => task);

/** What every backend must do. `newPlace` gives the environment of an empty one. */
export function queueSuite(newPlace: () => NodeJS.ProcessEnv) {
  async function setUp(env = newPlace()) {
    const clock = { now: 20_000 * DAY + 1000 };
    const backend = await backendFor(env);
    const queue = new Queue<string>(backend, LEASE, () => clock.now);
    async function takeAll(given = limits(), lane: Lane = "runs") {
      await queue.admit(given);
      const leases: Lease<string>[] = [];
      for (let lease = await queue.take(lane); lease; lease = await queue.take(lane)) leases.push(lease);
      return leases;
    }
    async function takeOne(lane: Lane = "runs") {
      const leases = await takeAll(limits(), lane);
      expect(leases).toHaveLength(1);
      return leases[0] as Lease<string>;
    }
    const done = (lease?: Lease<string>, costUsd = 0) =>
      queue.finish({ ...(lease as Lease<string>), costUsd }, { state: "done" });
    return { env, clock, backend, queue, takeAll, takeOne, done };
  }

  test("keeps a job whole for another process, and makes one job of every redelivery", async () => {
    const first = await setUp();
    const odd = entry("k".repeat(20_000), { subject: "a\0b", task: "naïve \0 '?' $1 \ud800 🧵" });
    const added = await Promise.all([1, 2, 3, 4].map(() => first.queue.add(odd)));
    expect(added.filter(Boolean)).toHaveLength(1);

    const second = await setUp(first.env);
    const lease = await second.takeOne();
    expect(lease.task).toBe(odd.task);
    await second.done(lease);
    expect(await first.queue.add(odd)).toBe(false);
    expect(await first.takeAll()).toEqual([]);
  });

  test("gives each job to one of many takers", async () => {
    const { queue, takeAll } = await setUp();
    const keys = Array.from({ length: 30 }, (_, index) => `job ${index}`);
    await Promise.all(keys.map((key) => queue.add(entry(key))));
    const taken = await Promise.all([1, 2, 3, 4].map(() => takeAll()));
    expect(tasks(taken.flat()).sort()).toEqual(keys.sort());
  });

  test("runs a subject's jobs one at a time and in order, even while the first waits to be tried again", async () => {
    const { queue, clock, takeAll, takeOne, done } = await setUp();
    for (const key of ["first", "second"]) await queue.add(entry(key, { subject: "issue" }));
    const first = await takeOne();
    expect(await takeAll()).toEqual([]);
    await queue.fail(first, "The forge is down.");
    expect(await takeAll()).toEqual([]);

    clock.now += LEASE;
    const again = await takeOne();
    expect(again).toMatchObject({ task: "first", tries: 2 });
    await done(again);
    expect(await takeOne()).toMatchObject({ task: "second", tries: 1 });
  });

  test("takes a job back from a silent worker, who can then do nothing to it", async () => {
    const { queue, clock, takeAll, takeOne, done } = await setUp();
    await queue.add(entry("job"));
    const silent = await takeOne();
    clock.now += LEASE - 1;
    expect(await queue.renew({ ...silent, costUsd: 0.25 })).toEqual({ ending: null });
    clock.now += LEASE - 1;
    expect(await takeAll()).toEqual([]);

    clock.now += 2;
    const heir = await takeOne();
    expect(heir).toMatchObject({ tries: 2, costUsd: 0.25 });
    expect(await queue.renew(silent)).toBeNull();
    await queue.release(silent);
    expect(await done(silent)).toBe(false);
    expect(await done(heir)).toBe(true);
  });

  test.for([
    ["fails", "It broke."],
    ["dies", "Its worker stopped answering."],
  ])("gives up a job that %s at every try, and has that told", async ([how, ending]) => {
    const { queue, clock, takeAll, takeOne } = await setUp();
    await queue.add(entry("job"));
    for (let tries = 1; tries <= MAX_TRIES; tries++) {
      const lease = await takeOne();
      if (how === "fails") await queue.fail(lease, "It broke.");
      clock.now += 2 * LEASE;
    }
    expect(await takeAll()).toEqual([]);
    expect(await takeOne("errands")).toMatchObject({ task: "job", ending });
  });

  test("counts no try for a job that is handed back", async () => {
    const { queue, takeOne } = await setUp();
    await queue.add(entry("job"));
    await queue.release(await takeOne());
    expect(await takeOne()).toMatchObject({ tries: 1 });
  });

  test("stops a subject's earlier jobs, wherever they are, and no others", async () => {
    const { queue, takeAll, takeOne, done } = await setUp();
    await queue.add(entry("running", { subject: "a" }));
    const running = await takeOne();
    await queue.add(entry("handed back", { subject: "b" }));
    await queue.release(await takeOne());
    await queue.add(entry("behind", { subject: "a" }));
    await queue.add(entry("offered", { subject: "c" }));
    await queue.add(entry("stop", { lane: "errands" }));
    await queue.add(entry("later", { subject: "a" }));
    const { id } = await takeOne("errands");

    const stopped = [];
    for (const subject of ["a", "b", "c", "d"]) stopped.push(await queue.stop(subject, id, "Stop."));
    expect(stopped).toEqual([2, 1, 1, 0]);
    expect(await queue.renew(running)).toEqual({ ending: "Stop." });
    expect(await takeAll()).toEqual([]);
    expect(await takeOne("errands")).toMatchObject({ task: "handed back", ending: "Stop." });
    await done(running);
    expect(await takeOne()).toMatchObject({ task: "later", ending: null });
  });

  test("holds runs to their limits, overall and for each repository, and lets errands past", async () => {
    const { queue, takeAll, done } = await setUp();
    for (const key of ["a1", "a2", "a3", "b1", "b2"]) await queue.add(entry(key, { repository: key[0] }));
    await queue.add(entry("errand", { repository: "a", lane: "errands" }));
    const given = limits({ runs: 3 }, { runs: 2 });
    const running = (await Promise.all([takeAll(given), takeAll(given)])).flat();
    expect(tasks(running).sort()).toEqual(["a1", "a2", "b1"]);
    expect(tasks(await takeAll(given, "errands"))).toEqual(["errand"]);
    await done(running.find(({ task }) => task === "b1"));
    expect(tasks(await takeAll(given))).toEqual(["b2"]);
  });

  test.for([
    ["overall", limits({ dailyUsd: 0.3 }, {}, 0.1), []],
    ["for a repository", limits({}, { dailyUsd: 0.3 }, 0.1), ["elsewhere"]],
  ] as const)("starts no run that could pass the day's limit %s", async ([, given, others]) => {
    const { queue, clock, takeAll, done } = await setUp();
    for (const key of ["1", "2", "3", "4", "5"]) await queue.add(entry(key));
    const [first, second, third, ...rest] = await takeAll(given);
    expect(rest).toEqual([]);
    await done(first, 0.1);
    await done(second, 0.05);
    expect(await takeAll(given)).toEqual([]);
    await done(third, 0.05);
    const [fourth] = await takeAll(given);
    await done(fourth, 0.1);
    await queue.add(entry("elsewhere", { repository: "two" }));
    expect(tasks(await takeAll(given))).toEqual(others);
    expect(await queue.admit(given)).toContain("one");

    clock.now += DAY;
    expect(tasks(await takeAll(given))).toContain("5");
  });

  test("counts tokens of unknown price against the day, also those of a job that was given up", async () => {
    const { queue, takeAll } = await setUp();
    const given = limits({ dailyUsd: 2 }, {}, 1);
    for (const key of ["1", "2", "3", "4"]) await queue.add(entry(key));
    for (const lease of await takeAll(given))
      await queue.finish({ ...lease, unpricedTokens: 500 }, { state: "abandoned" });
    expect(tasks(await takeAll(given))).toEqual(["3"]);
  });

  test("holds a job until its time, piles none behind it, and forgets only jobs that have ended", async () => {
    const { queue, clock, takeAll, takeOne, done } = await setUp();
    await queue.addUnlessWaiting(entry("old", { subject: "poll", notBefore: clock.now + 1 }));
    expect(await queue.addUnlessWaiting(entry("next", { subject: "poll" }))).toBe(false);
    expect(await takeAll()).toEqual([]);
    clock.now += 1;
    await done(await takeOne());
    await queue.add(entry("live"));
    await queue.forget(clock.now + 1);
    expect([await queue.add(entry("old")), await queue.add(entry("live"))]).toEqual([true, false]);
  });

  test("refuses a queue of a newer format", async () => {
    const { backend, env } = await setUp();
    await backend.query("INSERT INTO queue_format VALUES (99)");
    await expect(openBackend(env)).rejects.toThrow(/The queue has format 99.*Upgrade darn/);
  });

  test("keeps a journal whose records stay in the order that they were made", async () => {
    const { journal } = (await setUp()).backend;
    await journal.begin({ id: "ab-12", kind: "fix", folder: "/app", title: "Why?" });
    const texts = Array.from({ length: 40 }, (_, index) => `note ${index}`);
    for (const text of texts) void journal.append("ab-12", "events", { type: "note", text, at: "" });
    expect(await journal.read("ab-12", "events")).toMatchObject(texts.map((text) => ({ text })));
    expect(await journal.find("ab-1")).toMatchObject({ id: "ab-12", title: "Why?", state: "running" });
    expect(await journal.list(Number.MAX_SAFE_INTEGER)).toHaveLength(1);
  });
}

import { expect, test, vi } from "vitest";
import { PATIENTLY } from "../sandbox/machine.ts";
import { botOn, branchOf, LAMP } from "../support/forges/bot.ts";
import { fakeForge } from "../support/forges/fake.ts";
import { GITHUB, githubEvent } from "../support/forges/github.ts";
import { SECRET, type Sent } from "../support/forges/stage.ts";
import type { Script } from "../support/model-server.ts";
import { needs } from "../support/tools.ts";
import { serve } from "./serve.ts";

needs("bwrap");

const DARN_UI_TOKEN = "dashboard-token-marker";

async function service(script: Script, config = "") {
  const fake = await fakeForge(GITHUB, LAMP.files);
  const bot = await botOn(fake, script);
  const darn = await serve(bot.flags, { config, env: { ...fake.env, DARN_WEBHOOK_SECRET: SECRET, DARN_UI_TOKEN } });
  async function send({ webhook }: Sent) {
    const response = await fetch(`${darn.url}/hooks/github`, { method: "POST", ...webhook } as RequestInit);
    return ((await response.json()) as { result: string }).result;
  }
  return { fake, bot, darn, send };
}

test("an issue opened with a mention and the label gets one run, branch and comment, which starts nothing", {
  tags: "slow",
}, async () => {
  const { fake, bot, darn, send } = await service([LAMP.reproduce, LAMP.fix]);
  const issue = await fake.openIssue("The lamp is off", "@darn it should be on.");
  const item = fake.store.find(issue.number);
  const opening = { action: "opened", issue: { number: 1, body: item.body, updated_at: "2026-01-01T00:00:00Z" } };
  const triggers = [
    githubEvent(fake, "issues", "alice", opening),
    (await fake.label?.(issue, "darn")) ?? expect.fail(),
  ];

  const answers = await Promise.all([...triggers, ...triggers].map(send));

  expect(answers.sort()).toEqual(["duplicate", "duplicate", "stored", "stored"]);
  const steps = () => darn.lines().flatMap(({ message = "" }) => (/^run (started|done)/.test(message) ? message : []));
  await vi.waitUntil(() => steps().length === 4, PATIENTLY);
  expect(steps()).toEqual(["run started", "run done", "run started", "run done"]);
  expect(bot.model.requests).toHaveLength(2);
  expect(await fake.pullRequests()).toHaveLength(1);
  expect(branchOf(fake, "darn/issue-1").commits).toHaveLength(2);
  const { runId } = await darn.logged(/^run done/);
  const page = await fetch(`${darn.url}/runs/${runId}`, { headers: { authorization: `Bearer ${DARN_UI_TOKEN}` } });
  expect(await page.text()).toContain(`Proposed in ${fake.pageOf({ kind: "pull-request", number: "2" })}`);
  const [status, ...more] = await bot.replies(issue);
  expect(more).toEqual([]);

  // Its words come back under its own account, under a person's whose token it has, and from another bot.
  const echoes = { darn: "@darn fix this", alice: `${status}\n@darn fix this`, "other[bot]": "@darn fix this" };
  for (const [author, body] of Object.entries(echoes))
    expect(await send(GITHUB.noted(fake.store, item, { id: 900, author, body }))).toBe("ignored");
  expect(await (await fetch(`${darn.url}/metrics`)).text()).toMatch(
    /"waiting"} 0\n.*"ready"} 0\n.*"running"} 0\n.*"done"} 2\n/,
  );
});

test("a job that passes its deadline leaves a comment that says so, and holds up no other", {
  tags: "slow",
}, async () => {
  const { fake, bot, darn, send } = await service([{ stall: true }, { stall: true }], "deadline = 1");
  const issue = await fake.openIssue(...LAMP.issue);
  for (const words of ["@darn fix this", "@darn reword the notes"]) await send(await fake.say("alice", issue, words));

  await vi.waitUntil(() => darn.lines().filter(({ message }) => message === "job abandoned").length === 2, PATIENTLY);

  expect(await bot.status(issue)).toContain("deadline of 1 s");
  expect((await bot.replies(issue)).join()).not.toContain("darn is working");
});

import { describe, expect, onTestFinished, test, vi } from "vitest";
import { SetupError } from "../../src/core/errors.ts";
import { Outage } from "../../src/forges/api.ts";
import { connect } from "../../src/forges/index.ts";
import { botOn, jobOf, LAMP } from "../support/forges/bot.ts";
import { CNB } from "../support/forges/cnb.ts";
import { type Fake, fakeForge } from "../support/forges/fake.ts";
import { APP, GITHUB } from "../support/forges/github.ts";
import { GITLAB } from "../support/forges/gitlab.ts";
import { Reply } from "../support/forges/store.ts";
import { needs } from "../support/tools.ts";
import { forgeSuite } from "./suite.ts";

needs("bwrap");

const clientOf = ({ forge, slug, env }: Fake, more = {}) =>
  connect({ forge, slug }, { ...env, ...more }, new AbortController().signal);

describe.each([GITHUB, GITLAB, CNB])("$forge", (dialect) => {
  forgeSuite((files) => fakeForge(dialect, files));

  test("waits out a rate limit, and repeats a read but never a post that may have landed", async () => {
    const fake = await fakeForge(dialect, {});
    const [forge, issue] = [clientOf(fake), await fake.openIssue("A bug", "")];
    fake.mishaps.push({ route: /^POST/, reply: dialect.rateLimit() }, { route: /^GET/, reply: new Reply(502) });
    await forge.addComment(issue, "Once.");
    expect(await forge.topic(issue)).toMatchObject({ title: "A bug", body: "" });

    fake.mishaps.push({ route: /^POST/, reply: new Reply(502), isAfterEffect: true });
    await expect(forge.addComment(issue, "Also once.")).rejects.toThrow(Outage);
    expect((await fake.comments(issue)).map(({ body }) => body)).toEqual(["Once.", "Also once."]);
  });

  test("reads the log of the job that failed", async () => {
    const fake = await fakeForge(dialect, {});
    fake.store.log = "1 test failed";
    const job = jobOf(fake, (dialect.failed ?? dialect.pushed)(fake.store, "main", "abc123"));
    expect(job).toMatchObject({ kind: "red-run", run: "71", branch: "main", commit: "abc123" });
    expect(await clientOf(fake).failedJobs("71")).toEqual([
      { name: "test", log: expect.stringContaining("1 test failed"), fault: null },
    ]);
  });

  test("says that a repository has moved, where a write is redirected", async () => {
    const fake = await fakeForge(dialect, {});
    fake.mishaps.push({ route: /^POST/, reply: new Reply(307, "", { location: "/elsewhere" }) });
    await expect(clientOf(fake).createIssue("A bug", "")).rejects.toThrow("has moved");
  });

  test("quotes a refusal's words, and blames the token only as far as it may be at fault", async () => {
    const fake = await fakeForge(dialect, {});
    const variable = `DARN_${dialect.forge.toUpperCase()}_TOKEN`;
    const refused = (status: number, more = {}) => {
      fake.mishaps.push({ route: /^GET/, reply: new Reply(status, { message: "No", url: "https://manual.example" }) });
      return expect(clientOf(fake, more).topic({ kind: "issue", number: "9" })).rejects;
    };
    await refused(404).toThrow(`404 (No). Check that it exists, and that ${variable} may see it.`);
    await refused(404, { [variable]: "", CNB_TOKEN: "" }).toThrow(`set ${variable} if it is private.`);
    await refused(403).toThrow(`403 (No). Check ${variable} and its rights.`);
  });

  test("keeps its token from the host that a redirect names", async () => {
    const [fake, elsewhere] = [await fakeForge(dialect, {}), await fakeForge(dialect, {})];
    fake.mishaps.push({ route: /^GET/, reply: new Reply(302, "", { location: `${elsewhere.store.url}/away` }) });
    elsewhere.mishaps.push({ route: /away/, reply: new Reply(200, "<html>") });

    await expect(clientOf(fake).ownName()).rejects.toThrow(/no JSON.*Check that http/);
    expect(elsewhere.requests).toHaveLength(1);
    expect(JSON.stringify(elsewhere.requests)).not.toContain(fake.store.token);
  });
});

describe("GitHub", () => {
  test("an App renews a token that is near its end before it pushes", async () => {
    const fake = await fakeForge(GITHUB, LAMP.files);
    onTestFinished(() => void vi.useRealTimers());
    const expire = () => {
      vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 51 * 60_000, shouldAdvanceTime: true });
      fake.store.token = "expired";
      return LAMP.reword;
    };
    const bot = await botOn(fake, [expire], APP);
    const issue = await fake.openIssue(...LAMP.issue);

    await bot.ask(issue, "@darn[bot] reword the notes");

    expect(await fake.pullRequests()).toMatchObject([
      { isDraft: true, body: expect.stringContaining("This is a draft") },
    ]);
    expect(await bot.status(issue)).toContain("darn opened");
  });

  test("an App renews a token that is refused before its time", async () => {
    const fake = await fakeForge(GITHUB, {});
    const forge = clientOf(fake, APP);
    await forge.describe();
    fake.store.token = "revoked";
    await forge.describe();
    expect((await forge.remote()).password).toBe(fake.store.token);
  });

  test("an App waits until its new token is known", { tags: "slow" }, async () => {
    const fake = await fakeForge(GITHUB, {});
    for (let count = 0; count < 5; count++) fake.mishaps.push({ route: /shop$/, reply: new Reply(401) });
    await clientOf(fake, APP).remote();
    expect(fake.mishaps).toEqual([]);
  });

  test("a workflow's token knows its own comments", async () => {
    const fake = await fakeForge(GITHUB, {});
    fake.store.account = "github-actions[bot]";
    expect(await clientOf(fake).ownName()).toBe("github-actions[bot]");
  });

  test("a refused token is a fault of set-up, and a long rate limit is left to the queue", {
    tags: "slow",
  }, async () => {
    const fake = await fakeForge(GITHUB, {});
    await expect(clientOf(fake, { DARN_GITHUB_TOKEN: "wrong" }).describe()).rejects.toThrow(SetupError);
    await expect(clientOf(fake, { ...APP, DARN_GITHUB_APP_PRIVATE_KEY: "x" }).describe()).rejects.toThrow(
      "key cannot be used",
    );
    fake.mishaps.push({
      route: /^GET/,
      reply: new Reply(403, { message: "a secondary rate limit" }, { "retry-after": "3600" }),
    });
    await expect(clientOf(fake).describe()).rejects.toThrow(Outage);
  });
});

test("CNB: a token of darn's own must be able to say whose it is, and need not read the repository's visibility", async () => {
  const fake = await fakeForge(CNB, {});
  fake.store.lacks.add("account-profile:r").add("repo-basic-info:r");
  const forge = clientOf(fake, { DARN_CNB_TOKEN: fake.store.token, CNB_BUILD_USER: "alice" });
  await expect(forge.ownName()).rejects.toThrow("needs the scope account-profile:r");
  expect(await forge.describe()).toEqual({ defaultBranch: "main", isPrivate: false });
});

test("CNB: a pull request with no head, and a build with no pipeline, are no fault", async () => {
  const fake = await fakeForge(CNB, {});
  fake.mishaps.push(
    { route: /pulls$/, reply: new Reply(200, [{ number: "1", state: "open", head: null }]) },
    { route: /status/, reply: new Reply(200, { status: "pending", pipelinesStatus: null }) },
  );
  expect([await clientOf(fake).pullRequestFrom("main"), await clientOf(fake).failedJobs("71")]).toEqual([null, []]);
});

test("CNB: an NPC takes work mode as proof of write access, and answers to its own name", async () => {
  const fake = await fakeForge(CNB, LAMP.files);
  Object.assign(fake.store, { mayAskRights: false, account: "acme/darn(fixer)" });
  const npc = {
    CNB_NPC_SLUG: "acme/darn",
    CNB_NPC_NAME: "fixer",
    CNB_NPC_ENABLE_WORKMODE: "true",
    CNB_EVENT: "issue.comment@npc",
  };
  const issue = await fake.openIssue(...LAMP.issue);
  const ci = { ...(await fake.say("alice", issue, "@acme/darn(fixer) reword the notes")).ci, ...npc };
  const bot = await botOn(fake, [LAMP.reword], ci);

  expect(await bot.run(jobOf(fake, { ci }))).toMatchObject({ verdict: "unproven" });
  expect(await bot.status(issue)).toContain("darn opened");
});

test("Forgejo's jobs are a bare list, and an older Forgejo has none to give", async () => {
  const fake = await fakeForge(GITHUB, {});
  const forge = clientOf({ ...fake, forge: "gitea" }, { DARN_GITEA_URL: fake.store.url });
  const jobs = ["success", "failure", "cancelled"].map((status, id) => ({ id, name: `job ${id}`, status }));
  fake.mishaps.push(
    { route: /runs\/71\/jobs$/, reply: new Reply(200, jobs) },
    { route: /jobs\/1\/logs$/, reply: new Reply(200, "1 test failed") },
    { route: /runs\/71\/jobs$/, reply: new Reply(404) },
  );
  expect(await forge.failedJobs("71")).toEqual([{ name: "job 1", log: "1 test failed", fault: null }]);
  expect(await forge.failedJobs("71")).toBeNull();
});

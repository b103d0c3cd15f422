import { execFileSync } from "node:child_process";
import { afterAll, beforeEach, expect, test } from "vitest";
import { forgeSuite } from "../forges/suite.ts";
import { darnIn } from "../support/darn.ts";
import { botOn, branchOf, commit, jobOf } from "../support/forges/bot.ts";
import { giteaStage } from "../support/forges/gitea.ts";
import type { Sent } from "../support/forges/stage.ts";
import { type Gitea, startGitea } from "../support/gitea.ts";
import { git, tempFolder } from "../support/project.ts";
import { call, patch, SLUG, submit, write } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

needs("gitea", "bwrap");

let gitea: Gitea;
beforeEach(async () => {
  gitea ??= await startGitea();
});
afterAll(() => gitea?.stop());

forgeSuite((files) => giteaStage(gitea, files));

test("from an issue to a branch whose tests pass, and on through a review, by the command line", async () => {
  const stage = await giteaStage(gitea, SLUG.files);
  const trimTest = SLUG.files["slug.test.js"].replace("joins words", "trims").replace("Hello World", " Hello World");
  const bot = await botOn(stage, [
    [call("reproduce", { command: "node --test slug.test.js" }), SLUG.fix, submit("Spaces were kept. Ask @eve.")],
    [write("trim.test.js", trimTest), call("reproduce", { command: "node --test trim.test.js" })],
    [patch("slug.js", "title.toLowerCase", "title.trim().toLowerCase"), submit("The title is trimmed first.")],
  ]);
  const job = ({ ci }: Sent) => darnIn(tempFolder()).run(["ci", ...bot.flags], { env: { ...stage.env, ...ci } });
  function expectTestsToPass(commits: number) {
    const branch = branchOf(stage, "darn/issue-1");
    expect(branch.commits).toHaveLength(commits);
    git(stage.root, "checkout", "--quiet", branch.tip);
    execFileSync(process.execPath, ["--test"], { cwd: stage.root });
  }
  const issue = await stage.openIssue("Slugs have spaces", "They should have hyphens.");

  expect((await job(await stage.say("eve", issue, "@darn fix this"))).stderr).toContain("no write access");
  expect(bot.model.requests).toEqual([]);

  expect(await job(await stage.say("alice", issue, "@darn fix this"))).toMatchObject({ status: 0 });
  expectTestsToPass(2);

  const pull = { kind: "pull-request", number: "2" } as const;
  expect(await job(await stage.review(pull, "slug.js", "@darn trim it too"))).toMatchObject({ status: 0 });
  expectTestsToPass(3);
  expect(await bot.replies(pull)).toEqual([expect.stringMatching(/Verified:.*darn added/)]);
  expect(await gitea.api("eve", "GET", `/repos/${stage.slug}/issues?type=pulls&mentioned_by=eve`)).toEqual([]);
});

test("a failed run of Gitea Actions is repaired from its log", async () => {
  const stage = await giteaStage(gitea, SLUG.files);
  const bot = await botOn(stage, [[SLUG.fix, submit()]]);
  const workflow = "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: npm test\n";
  commit(stage, { ".gitea/workflows/ci.yml": workflow }, "main");
  const sent = await stage.failJob("not ok 1 - joins words\n  location: '/workspace/shop/slug.test.js:5:1'");

  expect(await bot.run(jobOf(stage, sent))).toMatchObject({ verdict: "verified" });

  expect(await stage.pullRequests()).toMatchObject([{ base: "main", isDraft: false }]);
});

test("an issue that is opened with darn's label is a request, which a later label does not repeat", async () => {
  const stage = await giteaStage(gitea, SLUG.files);
  const job = jobOf(stage, await stage.openLabelled("darn"));
  expect(job).toMatchObject({ kind: "label", thread: { number: "1" } });
  const later = await stage.label?.({ kind: "issue", number: "1" }, "urgent");
  expect(jobOf(stage, later ?? expect.fail()).key).toBe(job.key);
});

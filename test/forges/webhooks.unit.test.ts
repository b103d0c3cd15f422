import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { readWebhook } from "../../src/bot/intake.ts";
import { repositoryAt, threadAt } from "../../src/forges/addresses.ts";
import { githubEvent } from "../support/forges/github.ts";
import { gitlabEvent } from "../support/forges/gitlab.ts";
import { hmac, SECRET, type Sent } from "../support/forges/stage.ts";

const shop = { slug: "alice/shop" };
const opened = { action: "opened", issue: { number: 1, body: "@darn fix this" } };
const hookOf = ({ webhook }: Sent) => webhook ?? expect.fail();
const github = hookOf(githubEvent(shop, "issues", "alice", opened));
const gitlab = hookOf(
  gitlabEvent(shop, "issue", "alice", { object_attributes: { iid: 1, action: "open", description: "@darn fix this" } }),
);
const gitea = { ...github, headers: { "x-gitea-event": "issues", "x-gitea-signature": hmac(github.body) } };
const options = { secret: SECRET, env: {} };

test.each([
  ["github", github],
  ["gitlab", gitlab],
  ["gitea", gitea],
] as const)("%s: a new issue's mention is a job, given the right secret", (forge, { headers, body }) => {
  expect(readWebhook(forge, headers, body, options)).toMatchObject({ job: { kind: "mention" } });
  expect(readWebhook(forge, headers, body, { secret: "another", env: {} }).kind).toBe("unauthorized");
  expect(readWebhook(forge, {}, body, options).kind).toBe("unauthorized");
  expect(readWebhook(forge, {}, body, { secret: "", env: {} }).kind).toBe("unauthorized");
});

test("GitLab's signing token covers the body", () => {
  const signature = createHmac("sha256", "a key").update(`7.1700000000.${gitlab.body}`).digest("base64");
  const headers = { "webhook-id": "7", "webhook-timestamp": "1700000000", "webhook-signature": `v1,x v1,${signature}` };
  const signing = { secret: `whsec_${btoa("a key")}`, env: {} };
  expect(readWebhook("gitlab", headers, gitlab.body, signing).kind).toBe("job");
  expect(readWebhook("gitlab", headers, Buffer.from(`${gitlab.body} `), signing).kind).toBe("unauthorized");
});

test.each([
  ["a ping", "ignored", githubEvent(shop, "ping", "alice", {})],
  ["an edit", "ignored", githubEvent(shop, "issues", "alice", { ...opened, action: "edited" })],
  ["darn's own event", "ignored", githubEvent(shop, "issues", "darn", opened)],
  ["another bot's", "ignored", githubEvent(shop, "issues", "renovate[bot]", opened)],
  ["a payload with no issue", "malformed", githubEvent(shop, "issues", "alice", { action: "opened" })],
  ["a name that is a path", "malformed", githubEvent({ slug: "alice/.." }, "issues", "alice", opened)],
])("%s is %s", (_, kind, sent) => {
  expect(readWebhook("github", hookOf(sent).headers, hookOf(sent).body, options).kind).toBe(kind);
});

test("an address is read only on a forge that is public or named", () => {
  const env = { DARN_GITEA_URL: "https://example.com/git/" };
  expect(threadAt("https://gitlab.com/a/b/c/-/merge_requests/3/diffs", env)).toEqual({
    repository: { forge: "gitlab", slug: "a/b/c" },
    thread: { kind: "pull-request", number: "3" },
  });
  expect(threadAt("https://example.com/git/a/b/issues/4", env).repository).toEqual({ forge: "gitea", slug: "a/b" });
  expect(() => threadAt("https://github.com.example.com/a/b/issues/4", env)).toThrow("knows no forge");
  expect(() => threadAt("https://github.com/a/b", env)).toThrow("not one of an issue");
  expect(repositoryAt("git@github.com:a/b.git", env)).toEqual({ forge: "github", slug: "a/b" });
  expect(repositoryAt("https://cnb.cool/a/b/c", env)).toEqual({ forge: "cnb", slug: "a/b/c" });
});

const sideIn = (full_name: string, ref: string) => ({ ref, sha: "abc", repo: { full_name } });
const pullFrom = (slug: string) => ({
  trigger_event: "pull_request",
  prettyref: "#3",
  event_payload: JSON.stringify({
    pull_request: {
      number: 3,
      html_url: "",
      state: "open",
      head: sideIn(slug, "idea"),
      base: sideIn(shop.slug, "main"),
    },
  }),
});

function forgejoFailure(change: object) {
  const run = {
    id: 71,
    status: "failure",
    stopped: "2026-03-01T10:00:00Z",
    repository: { full_name: shop.slug },
    trigger_user: { id: 1, login: "alice" },
    trigger_event: "push",
    prettyref: "main",
    commit_sha: "abc",
    event_payload: '{"ref": "refs/heads/main"}',
    ...change,
  };
  const body = Buffer.from(JSON.stringify({ action: "failure", run, prior_status: "running" }));
  const headers = { "x-forgejo-event": "action_run_failure", "x-forgejo-signature": hmac(body) };
  const reading = readWebhook("gitea", headers, body, options);
  return reading.kind === "job" ? reading.job : reading.kind;
}

test("Forgejo: a failed run is a job on its branch, and each attempt another", () => {
  const job = { kind: "red-run", run: "71", commit: "abc", actor: { name: "alice" }, repository: shop };
  expect(forgejoFailure({})).toMatchObject({ ...job, branch: "main" });
  expect(forgejoFailure(pullFrom(shop.slug))).toMatchObject({ ...job, branch: "idea" });
  expect(forgejoFailure({ stopped: "2026-03-01T11:00:00Z" })).not.toEqual(forgejoFailure({}));
});

test.each([
  ["that was cancelled", { status: "cancelled" }],
  ["of darn's own workflow", { trigger_event: "issue_comment" }],
  ["on a tag", { event_payload: '{"ref": "refs/tags/main"}' }],
  ["from a fork", pullFrom("eve/shop")],
])("Forgejo: a run %s is ignored", (_, change) => {
  expect(forgejoFailure(change)).toBe("ignored");
});

import { expect, test } from "vitest";
import { parseConfig } from "../../src/server/config.ts";
import { alertJob } from "../../src/server/tasks.ts";
import { botOn, branchOf } from "../support/forges/bot.ts";
import { fakeForge } from "../support/forges/fake.ts";
import { GITHUB } from "../support/forges/github.ts";
import { call, patch, submit, write } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

needs("bwrap");

const FILES = { "cart.js": "exports.label = function label(item) {\n  return item.brand.name;\n};\n" };
const ALERT = {
  title: "TypeError: no brand for marker@example.com",
  text: "TypeError: no brand for marker@example.com\n    at label (/srv/marker/cart.js:2:21)",
  release: "marker@1.0",
  url: "https://logs.example/app?q=marker",
};

async function alerted(rule: string, isPrivate: boolean) {
  const fake = await fakeForge(GITHUB, FILES);
  fake.store.isPrivate = isPrivate;
  const bot = await botOn(fake, [
    [
      write("cart.test.js", 'require("node:assert").equal(require("./cart.js").label({}), undefined);\n'),
      call("reproduce", { command: "node cart.test.js" }),
    ],
    [patch("cart.js", "brand.name", "brand?.name"), submit()],
  ]);
  const [parsed] = parseConfig(`[[rule]]\nrepository = "github:${fake.slug}"\n${rule}`).rule;
  await bot.run(alertJob(parsed ?? expect.fail(), { key: "one", subject: "one" }, ALERT));
  const comments = await fake.comments({ kind: "issue", number: "1" });
  return { fake, bot, posted: JSON.stringify([await fake.issues(), await fake.pullRequests(), comments]) };
}

test.each([
  ["", false, false],
  ["show-in-public = true", false, true],
  ["", true, true],
])(
  "a report under %j, in a repository that is private (%s), shows the alert's text: %s",
  async (rule, isPrivate, isShown) => {
    const { posted } = await alerted(rule, isPrivate);
    expect(posted).toMatch(/TypeError.*cart\.js:2/);
    expect(posted.includes("marker")).toBe(isShown);
  },
);

test("a pull request in a public repository is made from the error's type and place alone", {
  tags: "slow",
}, async () => {
  const { fake, bot, posted } = await alerted('outcome = "pull-request"', false);
  const [pull] = await fake.pullRequests();
  const branch = branchOf(fake, pull?.branch ?? expect.fail(posted));
  expect(bot.model.requests[0]?.text).toMatch(/TypeError[\s\S]*cart\.js:2[\s\S]*item\.brand\.name/);
  expect([posted, branch.message, ...bot.model.requests.map(({ raw }) => raw)].join()).not.toContain("marker");
});

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runInCi } from "../../src/bot/ci.ts";
import { botOn, branchOf, commit, LAMP } from "../support/forges/bot.ts";
import { type Fake, fakeForge } from "../support/forges/fake.ts";
import { serveGit } from "../support/forges/git-server.ts";
import { GITHUB } from "../support/forges/github.ts";
import { git, repository, writeFiles } from "../support/project.ts";
import { giveUp, patch, shell, submit, write } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

needs("bwrap");

const LFS = {
  ".gitattributes": "*.bin filter=lfs\n",
  "watts.bin": `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 2\n`,
};

/** A repository that anyone may fetch. */
async function publicLibrary() {
  const root = repository({ "watts.txt": "60\n" });
  const server = createServer((request, response) =>
    serveGit(join(root, ".git"), request.url?.split("?")[0] ?? "", request, response),
  ).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { root, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** Pushes a commit whose submodule `vendor/bulb` is at the HEAD of `from`. */
function pin(fake: Fake, url: string, from: string) {
  git(
    fake.root,
    "update-index",
    "--add",
    "--cacheinfo",
    "160000",
    git(from, "rev-parse", "HEAD").trim(),
    "vendor/bulb",
  );
  writeFiles(fake.root, { ".gitmodules": `[submodule "bulb"]\npath = vendor/bulb\nurl = ${url}\n` });
  git(fake.root, "add", ".gitmodules");
  git(fake.root, "commit", "--quiet", "--message", "Pin the bulb");
  git(fake.root, "push", "--quiet", "origin", "HEAD:main");
}

async function redRun(fake: Fake, { options, env }: Awaited<ReturnType<typeof botOn>>, line: string) {
  const { ci } = fake.pushed("main", branchOf(fake, "main").tip);
  return runInCi({ ...options, env: { ...env, ...ci }, command: ["sh", "-c", line] });
}

test("a public submodule is there at the commit that is pinned, with no repository of its own", {
  tags: "slow",
}, async () => {
  const [fake, library] = [await fakeForge(GITHUB, LAMP.files), await publicLibrary()];
  const look = shell("echo $(ls -A vendor/bulb) $(cat vendor/bulb/watts.txt)");
  const bot = await botOn(fake, [look, giveUp(), look, giveUp()]);
  const ask = async () => bot.ask(await fake.openIssue(...LAMP.issue), "@darn fix this");
  pin(fake, library.url, library.root);
  commit({ ...fake, root: library.root }, { "watts.txt": "100\n" });

  expect((await ask()).comment).not.toContain("lacks");
  pin(fake, library.url, library.root);
  await ask();

  expect(bot.model.requests[1]?.latest).toMatch(/^watts\.txt 60$/m);
  expect(bot.model.requests[3]?.latest).toMatch(/^watts\.txt 100$/m);
});

test("a patch to a submodule goes in the comment", { tags: "slow" }, async () => {
  const [fake, library] = [await fakeForge(GITHUB, LAMP.files), await publicLibrary()];
  pin(fake, library.url, library.root);
  const bot = await botOn(fake, [[patch("vendor/bulb/watts.txt", "60", "40"), submit()]]);

  expect(await redRun(fake, bot, "grep -qx 40 vendor/bulb/watts.txt")).toMatchObject({
    comment: expect.stringMatching(/commits nothing to a submodule.*vendor\/bulb\/watts\.txt[\s\S]*\+40/),
  });
  expect(await fake.pullRequests()).toEqual([]);
});

test("a submodule that needs darn's token stays empty, and the comment says so", async () => {
  const fake = await fakeForge(GITHUB, LAMP.files);
  pin(fake, "../shop.git", fake.root);
  const bot = await botOn(fake, [giveUp()]);

  const { comment } = await bot.ask(await fake.openIssue(...LAMP.issue), "@darn fix this");

  expect(comment).toContain("lacks the submodules that it could not fetch (vendor/bulb)");
});

test("a patch that works around a missing file of Git LFS is withheld, and another says what it was checked without", {
  tags: "slow",
}, async () => {
  const fake = await fakeForge(GITHUB, { ...LAMP.files, ...LFS, "watts.sh": "cat watts.bin\n" });
  const bot = await botOn(fake, [[write("watts.sh", "echo $((10 * 6))\n"), submit()], LAMP.fix]);

  expect(await redRun(fake, bot, 'sh watts.sh && test "$(sh watts.sh)" = 60')).toMatchObject({
    comment: expect.stringMatching(/Git LFS \(watts\.bin\).*work around/),
  });
  expect(await fake.pullRequests()).toEqual([]);

  const again = { ...bot, env: { ...bot.env, GITHUB_RUN_ATTEMPT: "2" } };
  await redRun(fake, again, "grep -qx on state.txt");
  expect(await fake.pullRequests()).toMatchObject([{ body: expect.stringMatching(/Not checked[\s\S]*watts\.bin/) }]);
});

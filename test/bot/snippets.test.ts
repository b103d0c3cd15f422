import { execFile } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { TARGETS } from "../../src/cli/init/index.ts";
import type { InitTarget } from "../../src/cli/init/target.ts";
import { darnIn } from "../support/darn.ts";
import { botOn, branchOf, LAMP } from "../support/forges/bot.ts";
import { fakeForge } from "../support/forges/fake.ts";
import { GITHUB } from "../support/forges/github.ts";
import { repository, tempFolder } from "../support/project.ts";
import { SWITCH } from "../support/scripts.ts";
import { needs, PATH_WITH_EXTRAS } from "../support/tools.ts";

const run = promisify(execFile);
const ACTION = readFileSync("action.yml", "utf8");

test.each([
  ["gitlab", ".gitlab/ci/darn.yml"],
  ["cnb", ".cnb/darn.yml"],
])("darn init %s names the image, or says that it is left to name", async (target, path) => {
  const [root, bare] = [repository(LAMP.files), repository(LAMP.files)];
  const [, { stdout }] = await Promise.all([
    darnIn(root).run(["init", target, "--from", "images.example/darn:1"]),
    darnIn(bare).run(["init", target]),
  ]);
  expect(readFileSync(join(root, path), "utf8")).toContain(": images.example/darn:1\n");
  expect(stdout).toContain("Replace WHERE_DARN_IS");
});

test.each(["gitlab", "gitea", "cnb"] as const)(
  "darn init %s says how a job in a container gets a sandbox",
  (target) => {
    expect(TARGETS[target].nextSteps("darn:1").join("\n")).toMatch(/Docker runner allows no sandbox.* runner /);
  },
);

test("darn init replaces nothing, and takes no source that would change the file's meaning", async () => {
  const root = repository({ ".github/workflows/darn.yml": "mine\n" });
  expect(await darnIn(root).run(["init", "github"])).toMatchObject({ status: 2 });
  expect(readFileSync(join(root, ".github/workflows/darn.yml"), "utf8")).toBe("mine\n");
  expect(await darnIn(root).run(["init", "gitea", "--from", "a\n  run: b"])).toMatchObject({ status: 2 });
  expect(existsSync(join(root, ".gitea"))).toBe(false);
});

test.each([
  [".gitea/workflows", []],
  [".github/workflows", [".github"]],
  [".gitea/workflows", [".github", ".gitea"]],
  [".forgejo/workflows", [".github", ".forgejo"]],
])("darn init gitea writes into %s beside %j, and so hides no workflow", async (folder, existing) => {
  const root = repository({
    ...LAMP.files,
    ...Object.fromEntries(existing.map((it) => [`${it}/workflows/ci.yml`, ""])),
  });
  const { stdout } = await darnIn(root).run(["init", "gitea", "--json"]);
  expect(JSON.parse(stdout).files).toEqual([`${folder}/darn.yml`]);
});

test("an image is not taken for an action, nor an action for an image", () => {
  const actions = ["acme/darn@0a1b2c3", "https://git.example:3000/acme/darn@v1", "./darn", "docker://darn:1"];
  const images = ["darn:local", "images.example:5000/acme/darn:1", "acme/darn"];
  const takenBy = ({ files }: InitTarget) =>
    [...actions, ...images].filter((from) => {
      try {
        return files(".", from);
      } catch {
        return false;
      }
    });
  expect([takenBy(TARGETS.gitea), takenBy(TARGETS.gitlab)]).toEqual([actions, images]);
});

describe("workflows", () => {
  needs("actionlint");

  test.each(["github", "gitea"])("that of %s passes actionlint, with the action that it uses", async (target) => {
    const cwd = repository({ "darn/action.yml": ACTION, ".github/workflows/.keep": "" });
    await darnIn(cwd).run(["init", target, "--from", "./darn"]);
    await run("actionlint", [".github/workflows/darn.yml"], { cwd, env: { PATH: PATH_WITH_EXTRAS } });
  });
});

test.each([
  ["is there and cannot start", { bwrap: "exit 1" }, "", ["sysctl"]],
  ["is missing", {}, "", ["apt-get", "apt-get", "sysctl"]],
  ["works", { bwrap: "exit 0" }, "", []],
  ["fails for another reason", { bwrap: "exit 1", sysctl: "echo 0" }, "", []],
  ["is not wanted", {}, "none", []],
])("where bubblewrap %s, the action changes only what it must", async (_, programs, SANDBOX, asRoot) => {
  // Stand-ins are all that is on PATH, so nothing of this machine is changed.
  const bin = tempFolder();
  const usual = { uname: "echo Linux", id: "echo 1001", sudo: 'echo "sudo $1"', sysctl: "echo 1", npm: "" };
  for (const [name, line] of Object.entries({ ...usual, ...programs }))
    writeFileSync(join(bin, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  const step = ACTION.split("run: |\n")[1]?.split("\n\n")[0] ?? "";
  const env = { PATH: bin, SANDBOX, ACTION_PATH: bin };
  const { stdout } = await run("/bin/bash", ["--norc", "-eo", "pipefail", "-c", step], { env });
  expect(stdout.match(/(?<=^sudo ).*/gm) ?? []).toEqual(asRoot);
  expect(stdout.includes("apparmor_restrict_unprivileged_userns=0")).toBe(asRoot.includes("sysctl"));
});

describe("the action", () => {
  needs("bwrap");

  test("its last step repairs a failed command, and gives no input to its own shell", { tags: "slow" }, async () => {
    const fake = await fakeForge(GITHUB, SWITCH.files);
    const { env, options } = await botOn(fake, [LAMP.fix]);
    const inputs = {
      TOKEN: fake.store.token,
      MODEL: options.settings.model,
      BASE_URL: options.settings.baseUrl,
      MAX_COST: "1",
      PRICE: "2,10",
      COMMAND: 'sh check.sh "$(true)"',
    };
    const job = { ...fake.pushed("main", branchOf(fake, "main").tip).ci, ACTION_PATH: process.cwd() };

    await run("bash", ["-eo", "pipefail", "-c", ACTION.split("run: |\n").at(-1) ?? ""], {
      cwd: tempFolder(),
      env: { ...env, DARN_GITHUB_TOKEN: "", ...job, ...inputs },
    });

    expect(await fake.pullRequests()).toMatchObject([{ body: expect.stringContaining("$(true)") }]);
  });
});

import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { cpSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { LIMITS } from "../../src/sandbox/limits.ts";
import { DARN, darnIn } from "../support/darn.ts";
import { installDarn } from "../support/installed.ts";
import { isRunning } from "../support/processes.ts";
import { git, read, repository, tempFolder } from "../support/project.ts";
import { giveUp, SWITCH, shell } from "../support/scripts.ts";
import { needs, OTHER_NODES } from "../support/tools.ts";

needs("bwrap");

const FILES = {
  "adult.js": "exports.isAdult = (age) => age > 18;\n",
  "adult.test.js": [
    'const assert = require("node:assert");',
    'const { test } = require("node:test");',
    'const { isAdult } = require("./adult.js");',
    'test("from eighteen", () => assert.deepEqual([17, 18, 19].map(isAdult), [false, true, true]));',
    "",
  ].join("\n"),
};
const FIX = ["fix", "--", "node", "--test", "adult.test.js"];
const REPAIRED = /^\+exports.isAdult = \(age\) => age >= 18;$/m;

type Darn = ReturnType<typeof darnIn>;

function expectNothingLeft(root: string, { home }: Pick<Darn, "home">) {
  expect(git(root, "status", "--porcelain", "--ignored")).toBe("");
  expect(readdirSync(join(home, "work"))).toEqual([]);
  expect(isRunning(home)).toBe(false);
}

async function expectRepair(root: string, options?: Parameters<Darn["json"]>[1]) {
  const darn = darnIn(root);
  const { result } = await darn.json(FIX, options);
  expect(result).toMatchObject({ verdict: "verified", sandbox: "bwrap", patch: expect.stringMatching(REPAIRED) });
  expectNothingLeft(root, darn);
}

describe("another Node", () => {
  needs("nodes");

  it.each(OTHER_NODES)("runs darn and the project's tests: %s", { tags: "slow" }, (folder) =>
    expectRepair(repository(FILES), {
      launcher: [join(folder, "node"), DARN],
      env: { PATH: `${folder}:${process.env.PATH}` },
    }),
  );
});

it("works with spaces, quotes and Chinese in the paths of the project and of the state folder", {
  tags: "slow",
}, async () => {
  const root = join(tempFolder(), "我的 'project' $x");
  renameSync(repository(FILES), root);
  const darn = darnIn(root, join(tempFolder(), '状态 "folder", a:b'));

  const { result } = await darn.json(["fix", "--branch", ...FIX.slice(1)]);

  expect(result.verdict).toBe("verified");
  expect(git(root, "show", `darn/${result.id}`)).toMatch(REPAIRED);
  expectNothingLeft(root, darn);
});

it("works in a shallow clone with a submodule, an LFS pointer and links that lead anywhere", {
  tags: "slow",
}, async () => {
  const origin = repository({
    ...FILES,
    ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n",
    "model.bin": `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 12345\n`,
  });
  for (const [name, target] of Object.entries({ loop: ".", dangling: "gone", outside: "/usr", "alias.js": "adult.js" }))
    symlinkSync(target, join(origin, name));
  git(origin, "submodule", "add", repository({ "notes.txt": "x\n" }), "vendor");
  git(origin, "add", "--all");
  git(origin, "commit", "--message=Second");
  const root = join(tempFolder(), "clone");
  git(origin, "clone", "--depth=1", "--recurse-submodules", `file://${origin}`, root);

  await expectRepair(root);
});

it("applies one of two runs made at once, and keeps the other's patch", { tags: "slow" }, async () => {
  const root = repository(FILES);
  const darn = darnIn(root);

  const runs = await Promise.all([1, 2].map(() => darn.json(FIX)));
  const applied = await Promise.all(runs.map(({ result }) => darn.run(["apply", result.id])));

  expect(runs.map(({ result }) => result.verdict)).toEqual(["verified", "verified"]);
  expect(applied.map(({ status }) => status)).toContain(0);
  expect(git(root, "diff")).toMatch(REPAIRED);
  git(root, "restore", ".");
  expectNothingLeft(root, darn);
});

describe("a check that runs wild", () => {
  const marker = `600.${process.pid}7`;
  const WILD = {
    processes: `for i in $(seq ${LIMITS.processes * 2}); do sleep ${marker} & done; wait`,
    output: `yes | head -c ${LIMITS.outputBytes * 3}; exit 1`,
    // The buffer is never filled, so it would cost nothing even without the limit.
    memory: `/usr/bin/dd if=/dev/null of=/dev/null bs=${LIMITS.memoryBytes * 2}`,
  };

  it.each(Object.entries(WILD))(
    "with its %s is stopped, and the result says so",
    { tags: "slow" },
    async (limit, line) => {
      const root = repository({ "check.sh": `${line}\n` });
      const darn = darnIn(root);

      const { status, stdout } = await darn.json(["fix", "--", "sh", "check.sh"]);

      expect(status).toBe(1);
      expect(stdout).toContain(limit);
      expect(isRunning(marker)).toBe(false);
      expectNothingLeft(root, darn);
    },
  );

  it("with its output takes no more heap than a fraction of that output, and a model gets both ends", {
    tags: "slow",
  }, async () => {
    const launcher = [process.execPath, `--max-old-space-size=${(0.75 * LIMITS.outputBytes) / 2 ** 20}`, DARN];
    const script = [shell(`echo first; ${WILD.output}`), giveUp()];
    const { server } = await darnIn(repository(SWITCH.files)).fixWith(script, SWITCH.args, { launcher });
    expect(server.requests[1]?.results[0]).toMatch(/first\ny\n[\s\S]*\d+ \w+ left out[\s\S]*\ny\ny/);
  });
});

describe("as root", () => {
  needs("root");

  /** Starts darn in a mount namespace of its own, after `setUp`, and runs `afterwards` there when it ends. */
  const afterMounting = (setUp: string, afterwards = ":") => [
    ...["unshare", "--mount", "sh", "-c", `${setUp} || exit 99; "$@"; status=$?; ${afterwards}; exit $status`, "sh"],
    ...[process.execPath, DARN],
  ];

  it("serves an ordinary user", { tags: "slow" }, async () => {
    const [root, place] = [repository(FILES), tempFolder()];
    cpSync(installDarn(tempFolder()), join(place, "node_modules"), { recursive: true, dereference: true });
    cpSync("node_modules/node-gyp-build", join(place, "node_modules/node-gyp-build"), { recursive: true });
    cpSync(process.execPath, join(place, "bin/node"));
    const darn = darnIn(root, join(place, "state"));
    execFileSync("chown", ["-R", "65534:65534", dirname(root), place]);
    const user = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"];
    const launcher = [...user, join(place, "bin/node"), join(place, "node_modules/darn/bin/darn.js")];

    const env = { HOME: place, PATH: `${place}/bin:/usr/bin:/bin` };
    const { result } = await darn.json(["fix", "--apply", ...FIX.slice(1)], { launcher, env });

    expect(result).toMatchObject({ verdict: "verified", sandbox: "bwrap" });
    expect(read(root, "adult.js")).toContain(">= 18");
    expect(readdirSync(join(darn.home, "work"))).toEqual([]);
  });

  it("names the way out of a read-only home folder, and then works", { tags: "slow" }, async () => {
    const root = repository(FILES);
    const home = tempFolder();
    const launcher = afterMounting('mount -t tmpfs -o ro none "$HOME"');

    const refused = await darnIn(root).run(FIX, { launcher, env: { HOME: home, DARN_HOME: "" } });

    expect(refused).toMatchObject({ status: 2, stderr: expect.stringMatching(/cannot write to[\s\S]*Set DARN_HOME/) });
    await expectRepair(root, { launcher, env: { HOME: home } });
  });

  // The journal, the snapshot and the copies each meet the end of the disk at one of these sizes.
  it.each([4, 300, 1100])("says that a disk of %i KiB is full, and leaves nothing on it", async (size) => {
    const root = repository({ ...FILES, "data.txt": `${randomUUID()}\n`.repeat(16_000) });
    const launcher = afterMounting(`mount -t tmpfs -o size=${size}k none "$DARN_HOME"`, 'ls "$DARN_HOME/work"');

    const { status, stdout, stderr } = await darnIn(root).run(FIX, { launcher });

    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
    expect(stderr).toMatch(/disk .*is full.* Free some/);
    expect(git(root, "status", "--porcelain")).toBe("");
  });
});

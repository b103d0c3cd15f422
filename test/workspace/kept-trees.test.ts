/** @module-tag slow */
import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pathsIn } from "../../src/core/folder-names.ts";
import { noSandbox } from "../../src/sandbox/none.ts";
import { pruneKeptTrees } from "../../src/workspace/kept-trees.ts";
import { stampOf, versionOf } from "../../src/workspace/stamps.ts";
import type { Workspace } from "../../src/workspace/workspace.ts";
import { change, contentsOf } from "../deliver/support.ts";
import { type Files, git, plainFolder, read, tempFolder, writeFiles } from "../support/project.ts";
import { openWorkspace } from "../support/workspace.ts";
import { largeRepository, says, settle } from "./large-project.ts";

const shell = (cwd: string, line: string) => execFileSync("sh", ["-ec", line], { cwd });
const keepingTime = (file: string, text: string) =>
  `touch -r ${file} ../when; printf ${text} > ${file}; touch -r ../when ${file}; rm ../when`;

async function largeProject(files: Files) {
  const [root, cacheDir] = [await largeRepository(files), tempFolder()];
  const open = (denied: string[] = []) => openWorkspace(root, { cacheDir, denied, sandbox: noSandbox });
  /** A run that makes one copy, and gives what that and the baseline hold. */
  async function run(denied: string[] = []) {
    const workspace = await open(denied);
    const seen = treesOf(workspace);
    workspace.close();
    return seen;
  }
  /** The same with nothing kept. */
  const anew = async (denied: string[] = []) => treesOf(await openWorkspace(root, { denied, sandbox: noSandbox }));
  return { root, cacheDir, open, run, anew, kept: () => pathsIn(join(cacheDir, "trees")) };
}

function treesOf(workspace: Workspace) {
  return [workspace.snapshot.dir, workspace.newCopy().dir].map((dir) =>
    Object.entries(contentsOf(dir)).filter(([path]) => !path.startsWith(".git/")),
  );
}

test("a later run copies only what changed", async () => {
  const { root, open } = await largeProject({ ".gitignore": "node_modules/\n", same: "1", edited: "1" });
  writeFiles(root, { "node_modules/m": "1" });
  await settle();
  async function stamps() {
    const workspace = await open();
    const [baseline, copy] = [workspace.snapshot.dir, workspace.newCopy().dir];
    const files = [`${baseline}/same`, `${copy}/same`, `${copy}/node_modules/m`, `${copy}/edited`];
    const found = files.map((file) => stampOf(lstatSync(file)));
    workspace.close();
    return found;
  }
  const first = await stamps();
  writeFiles(root, { edited: "2" });
  expect((await stamps()).map((stamp, at) => stamp === first[at])).toEqual([true, true, true, false]);
});

test("no change of the user's leaves a stale byte", async () => {
  const files = { ".gitignore": "build/\n", a: "1", b: "1", c: "1", "d/x": "1", e: "1", "customers/list": "1" };
  const { root, run, anew } = await largeProject(files);
  writeFiles(root, { "build/out": "1" });
  await settle();
  await run();
  shell(root, `${keepingTime("a", "2")}; ${keepingTime("build/out", "2")}; chmod +x b; rm -r c d e`);
  shell(root, "mkdir c; touch c/x d; ln -s a e");
  await settle();
  expect(await run()).toEqual(await anew());
  git(root, "stash", "--include-untracked");
  expect(await run(["customers"])).toEqual(await anew(["customers"]));
  expect(await run()).toEqual(await anew());
});

test("a file that may change again within its clock's tick has no version", () => {
  const file = join(plainFolder({ a: "1" }), "a");
  const stats = lstatSync(file);
  expect(versionOf(file, stats, stats.ctimeMs + 1)).toBeUndefined();
  expect(versionOf(file, stats, stats.ctimeMs + 5000)).toBe(stampOf(stats));
  const inWholeSeconds = Object.assign(lstatSync(file), { ctimeMs: 7000 });
  expect(versionOf(file, inWholeSeconds, 8500)).toBeUndefined();
  expect(versionOf("/proc/version", lstatSync("/proc/version"), Number.POSITIVE_INFINITY)).toBeUndefined();
});

test("nothing that a command, a patch or another program wrote to a tree reaches a later run", async () => {
  const { root, open, run, anew, kept } = await largeProject({ a: "1", b: "1", c: "1", "d/x": "1" });
  const outside = plainFolder({ x: "private" });
  const workspace = await open();
  await says(workspace.lendCopy([change("c", "1", "2")]), `${keepingTime("a", "2")}; echo left > junk; chmod 500 d`);
  writeFiles(root, { c: "3" });
  workspace.close();
  expect(kept().map((tree) => existsSync(join(tree, "tree/junk")))).toEqual([false, false]);
  for (const tree of kept())
    shell(join(tree, "tree"), `${keepingTime("b", "2")}; rm -rf d; ln -s ${outside} d; touch e`);
  expect(await run()).toEqual(await anew());
  expect(read(outside, "x")).toBe("private");
});

test.each([
  ["are cut short", (file: string) => truncateSync(file, 100)],
  ["predate a restart", (file: string) => writeFileSync(file, readFileSync(file, "utf8").replace('"boot":"', "$&x"))],
])("records that %s are not believed", async (_, spoil) => {
  const { open, run, kept } = await largeProject({ a: "1" });
  await run();
  const stamps = kept().map((tree) => stampOf(lstatSync(join(tree, "tree/a"))));
  for (const tree of kept()) spoil(join(tree, "records.json"));
  const { snapshot } = await open();
  expect(stamps).not.toContain(stampOf(lstatSync(join(snapshot.dir, "a"))));
  expect(snapshot.text("a")).toBe("1");
});

test("runs at once share no tree, and one that is killed or still has a command gives none back", async () => {
  const { root, open, run, kept } = await largeProject({ a: "1" });
  await run();
  const killed = await open();
  const copy = killed.newCopy();
  expect(kept()).toEqual([]);
  writeFiles(root, { a: "2" });
  const other = await open();
  const conversation = other.newCopy().converse(["cat"], { timeoutSeconds: 200 });
  expect([killed.snapshot.text("a"), read(copy.dir, "a"), other.snapshot.text("a")]).toEqual(["1", "1", "2"]);
  other.close();
  await conversation.stop();
  expect(kept()).toEqual([expect.stringContaining("-baseline-")]);
});

test("kept trees are private and bounded, pruning clears them, and a small project has none", async () => {
  const { cacheDir, run, kept } = await largeProject({});
  (await openWorkspace(plainFolder({ a: "1" }), { cacheDir, sandbox: noSandbox })).close();
  expect(kept()).toEqual([]);
  const huge = join(cacheDir, "trees", `other-baseline-id-${4 * 2 ** 30}`);
  mkdirSync(huge, { recursive: true });
  await run();
  expect(kept().map((tree) => lstatSync(tree).mode & 0o777)).toEqual([0o700, 0o700]);
  expect([pruneKeptTrees(cacheDir, true).length, kept().length]).toEqual([2, 2]);
  expect([pruneKeptTrees(cacheDir, false).length, kept()]).toEqual([2, []]);
});

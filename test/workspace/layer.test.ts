/** @module-tag slow */
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Patch } from "../../src/core/patch.ts";
import type { Copy } from "../../src/workspace/copy.ts";
import { withInstalled, withoutIgnored } from "../../src/workspace/installed.ts";
import type { Workspace } from "../../src/workspace/workspace.ts";
import { change, contentsOf } from "../deliver/support.ts";
import { plainFolder, read, writeFiles } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";
import { largeRepository, says } from "./large-project.ts";

needs("bwrap");

const FILES = { a: "1", b: "1", "d/x": "1", "d/y": "1", "d/e/z": "1", "g/x": "1", "h/x": "1" };
const LISTING = `find . -name .git -prune -o -name filler -prune -o -printf '%p %y %l\\n' | sort; grep -rs '' [a-eg-z]* | sort`;

const isLayer = (copy: Copy) => !existsSync(join(copy.dir, "filler"));

/** An overlay is held to what a whole copy shows and reports. */
async function expectAsWholeCopy(workspace: Workspace, patch: Patch, line: string) {
  const observe = async (copy: Copy) => ({
    before: await says(copy, LISTING),
    after: await says(copy, `${line}; ${LISTING}`),
    changes: await copy.changes(),
  });
  const whole = workspace.lendCopy(patch);
  const expected = await observe(whole);
  workspace.takeBack(whole);
  const seen = await workspace.withFreshCopy(patch, async (copy) => isLayer(copy) && observe(copy));
  expect(seen, line).toEqual(expected);
}

test("an overlay shows and reports what a whole copy does, and nothing of its last use", async () => {
  const root = await largeRepository(FILES);
  symlinkSync("d", join(root, "link"));
  const workspace = await openWorkspace(root);
  const baseline = contentsOf(workspace.snapshot.dir);
  const cases: [Patch, string][] = [
    [[], "touch -r a /tmp/when; printf 2 > a; touch -r /tmp/when a; rm b; chmod +x d/x; mkdir n; touch n/new"],
    [[], "rm -r d g h; mkdir -p d/e; printf 1 > d/x; touch g; ln -s d h; rm link; mkdir link"],
    [[change("a", "1", null), change("a/in", null, "2"), change("d/x", "1", null), change("n/f", null, "2")], "rm n/f"],
    [[change("g/x", "1", null), change("g", null, "2"), change("link", "d", null), change("link/x", null, "2")], ":"],
  ];
  for (const [patch, line] of cases) await expectAsWholeCopy(workspace, patch, line);
  expect(contentsOf(workspace.snapshot.dir)).toEqual(baseline);
});

test("what is taken out of the baseline stays out when a patch brings back a part of its folder", async () => {
  const opened = await openWorkspace(await largeRepository(FILES));
  const uncommitted = [change("a", "0", "1"), change("old/f", "0", null)];
  const added = ["d/x", "d/y", "d/e/z"].map((path) => change(path, null, "1"));
  const workspace = opened.withSnapshot(opened.snapshot.rewound([...uncommitted, ...added], opened.inventory));
  await expectAsWholeCopy(workspace, [], "rm -r old; mkdir d");
  await expectAsWholeCopy(workspace, [change("d/e/other", null, "2")], ":");
});

test("an overlay holds what a set-up installed, in place of the user's packages", async () => {
  const root = await largeRepository({ ...FILES, ".gitignore": "node_modules/\n" });
  writeFiles(root, { "node_modules/users": "1", "g/node_modules/users": "1" });
  const tree = plainFolder({ "node_modules/m": "2", "built/out.js": "3" });
  const opened = await openWorkspace(root);
  const files = new Map([["built/out.js", join(tree, "built/out.js")]]);
  const installed = { tree, folders: ["node_modules"], files, store: tree, variables: {}, programFolders: [] };
  const bare = withoutIgnored(opened, () => true);
  await expectAsWholeCopy(opened.withBase(withInstalled(bare, installed)), [], "rm -r built");
});

test("an overlay has git and the ignored folders, and not the user's secrets or later edits", async () => {
  const root = await largeRepository({ ".gitignore": "node_modules/\n", "p/a": "1\n" });
  writeFiles(root, { "p/node_modules/m": "2\n", ".env": "TOKEN=marker-12345" });
  const workspace = await openWorkspace(root);
  writeFiles(root, { "p/a": "later\n", late: "" });
  await workspace.withFreshCopy([], async (copy) => {
    const line = "cat p/a p/node_modules/m; ls -A; git log --format=%s; git status --short; echo 3 > p/node_modules/m";
    expect([isLayer(copy), await says(copy, line)]).toEqual([true, "1\n2\n.git\n.gitignore\nfiller\np\nStart\n"]);
    expect(await copy.touchedPaths()).toEqual([]);
  });
  expect(read(root, "p/node_modules/m")).toBe("2\n");
});

test("a link that a command leaves in an overlay does not divert a write", async () => {
  const outside = plainFolder({ x: "private" });
  const workspace = await openWorkspace(await largeRepository(FILES));
  await workspace.withFreshCopy([], async (copy) => {
    await says(copy, `rm -r d; ln -s ${outside} d`);
    copy.write([change("d/x", "1", null), change("d/new", null, "2")]);
    expect([isLayer(copy), await says(copy, "ls d")]).toEqual([true, "new\n"]);
  });
  expect(Object.keys(contentsOf(outside))).toEqual(["x"]);
});

test("a command that renames one of the project's folders gets a whole copy", async () => {
  const workspace = await openWorkspace(await largeRepository(FILES));
  const line = `${process.execPath} -e 'fs.renameSync("d", "moved")' && ls moved`;
  expect(await workspace.withFreshCopy([], (copy) => says(copy, line))).toBe("e\nx\ny\n");
});

test("a write under a running command gets a whole copy", async () => {
  const workspace = await openWorkspace(await largeRepository(FILES));
  const wasLayer = await workspace.withFreshCopy([], async (copy) => {
    const conversation = copy.converse(["cat"], { timeoutSeconds: 200 });
    copy.write([change("a", "1", "2")]);
    await conversation.stop();
    return isLayer(copy);
  });
  expect(wasLayer).toBe(false);
});

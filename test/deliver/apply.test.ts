import { chmodSync, chownSync, existsSync, linkSync, mkdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SetupError } from "../../src/core/errors.ts";
import { type Patch, reversePatch } from "../../src/core/patch.ts";
import { applyPatch, planWrite } from "../../src/deliver/apply.ts";
import { findProject } from "../../src/workspace/project.ts";
import { NOBODY, smallDisk } from "../sandbox/machine.ts";
import { git, plainFolder, read, repository, tempFolder, writeFiles } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { change, contentsOf, state } from "./support.ts";

const apply = async (folder: string, patch: Patch) => applyPatch(planWrite(await findProject(folder), patch), patch);

test("names with CJK, spaces and quotes survive apply and undo, and the index and stash are untouched", async () => {
  const root = repository({ "数学 工具.py": "old\n", 'say "hi".txt': "bye\n", "mine.txt": "1\n" });
  writeFiles(root, { "mine.txt": "2\n" });
  git(root, "stash");
  writeFiles(root, { "mine.txt": "3\n" });
  git(root, "add", "mine.txt");
  const before = contentsOf(root);
  const patch = [
    change("数学 工具.py", "old\n", "new\n"),
    change('say "hi".txt', "bye\n", null),
    change("新/deep/it's.py", null, "x\n"),
  ];

  await apply(root, patch);
  expect([read(root, "数学 工具.py"), read(root, "新/deep/it's.py")]).toEqual(["new\n", "x\n"]);
  expect(existsSync(join(root, 'say "hi".txt'))).toBe(false);
  await apply(root, reversePatch(patch));
  expect(contentsOf(root)).toEqual(before);
});

test.each([
  [0o640, "file", "file", 0o640],
  [0o444, "file", "file", 0o444],
  [0o2750, "executable", "executable", 0o2750],
  [0o640, "file", "executable", 0o750],
  [0o775, "executable", "file", 0o664],
] as const)("mode %i, going from %s to %s, becomes %i", async (mode, from, to, expected) => {
  const root = plainFolder({ a: "old" });
  chmodSync(join(root, "a"), mode);
  await apply(root, [change("a", state("old", from), state("new", to))]);
  expect(statSync(join(root, "a")).mode & 0o7777).toBe(expected);
});

test("undo brings back the modes of deleted files and emptied folders, and keeps one that the user has set since", async () => {
  const root = plainFolder({ "private/key": "1", tool: "1", edited: "1" });
  mkdirSync(join(root, "empty"), 0o710);
  for (const [path, mode] of Object.entries({ private: 0o700, "private/key": 0o600, tool: 0o744 }))
    chmodSync(join(root, path), mode);
  const patch = [
    change("private/key", "1", null),
    change("tool", state("1", "executable"), "2"),
    change("empty/new", null, "2"),
    change("edited", "1", "2"),
  ];
  const before = contentsOf(root);
  const plan = planWrite(await findProject(root), patch);
  applyPatch(plan, patch);
  chmodSync(join(root, "edited"), 0o600);

  applyPatch(planWrite(plan, reversePatch(patch), plan.before), reversePatch(patch));

  expect(contentsOf(root)).toEqual({ ...before, edited: expect.stringMatching(/^100600 \d+ 1$/) });
});

test("files that changed meanwhile are named, and nothing is written", async () => {
  const root = plainFolder({ same: "1", edited: "mine", appeared: "mine" });
  const before = contentsOf(root);
  const patch = ["same", "edited", "gone"].map((path) => change(path, "1", "2"));
  const applying = apply(root, [...patch, change("appeared", null, "2")]);
  await expect(applying).rejects.toThrow(SetupError);
  await expect(applying).rejects.toThrow(/^edited, gone, appeared changed since/);
  expect(contentsOf(root)).toEqual(before);
});

test.each(["../out", "/tmp/out", "a/../../out", ".git/hooks/pre-commit", "a/.GIT/config", ""])(
  "the path %j is refused",
  async (path) => {
    await expect(apply(plainFolder({}), [change(path, null, "x")])).rejects.toThrow("outside the project's files");
  },
);

test("nothing is written through a symlink or a hard link", async () => {
  const outside = plainFolder({ a: "old" });
  const root = plainFolder({});
  symlinkSync(outside, join(root, "folder"));
  symlinkSync(join(outside, "a"), join(root, "file"));
  linkSync(join(outside, "a"), join(root, "hard"));
  const before = contentsOf(outside);

  for (const refused of [change("folder/a", "old", "x"), change("folder/b", null, "x"), change("file", "old", "x")]) {
    await expect(apply(root, [refused])).rejects.toThrow(`${refused.path} changed since`);
  }
  const throughNewLink = [change("new", null, state(outside, "symlink")), change("new/b", null, "x")];
  await expect(apply(root, throughNewLink)).rejects.toThrow("could not be written to new/b");
  await apply(root, [change("hard", "old", "x"), change("folder", state(outside, "symlink"), null)]);
  expect(contentsOf(outside)).toEqual(before);
});

test("a failure after files have moved puts everything back", async () => {
  const root = plainFolder({ a: "1", b: "1", "z/mine": "keep" });
  mkdirSync(join(root, "z/empty"), 0o700);
  const before = contentsOf(root);
  const patch = [change("a", "1", "2"), change("b", "1", null), change("c/d", null, "2"), change("z", null, "2")];
  await expect(apply(root, patch)).rejects.toThrow(/written to z \(ENOTEMPTY/);
  expect(contentsOf(root)).toEqual(before);
});

test("the folder in which the user stands stays, even when emptied", async () => {
  const root = repository({ "here/a": "1" });
  await apply(join(root, "here"), [change("here/a", "1", null)]);
  expect(existsSync(join(root, "here"))).toBe(true);
});

test("any tree becomes any other, and comes back", async () => {
  const path = fc.array(fc.constantFrom("a", "b"), { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
  const tree = fc
    .dictionary(path, fc.constantFrom("1", "2"), { maxKeys: 5 })
    .map((files) => Object.entries(files))
    .map((files) => files.filter(([name]) => !files.some(([other]) => name.startsWith(`${other}/`))))
    .map((files) => Object.fromEntries(files));
  const property = fc.asyncProperty(tree, tree, async (from, to) => {
    const root = plainFolder(from);
    const patch = Object.keys({ ...from, ...to }).map((name) => change(name, from[name] ?? null, to[name] ?? null));
    await apply(root, patch);
    expect(contentsOf(root)).toEqual(contentsOf(plainFolder(to)));
    await apply(root, reversePatch(patch));
    expect(contentsOf(root)).toEqual(contentsOf(plainFolder(from)));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

describe("as root", () => {
  needs("root");

  test("changed and new files belong to the project's owner", async () => {
    const root = tempFolder();
    writeFiles(root, { a: "1" });
    for (const path of [root, join(root, "a")]) chownSync(path, NOBODY, NOBODY);
    await apply(root, [change("a", "1", "2"), change("new/b", null, "2")]);
    for (const path of ["a", "new", "new/b"]) {
      expect(statSync(join(root, path))).toMatchObject({ uid: NOBODY, gid: NOBODY });
    }
  });

  test("a disk that fills up midway leaves every file as it was", async () => {
    const root = smallDisk();
    writeFiles(root, { a: "1", b: "1", filler: Buffer.alloc(600_000) });
    const before = contentsOf(root);
    const patch = [change("a", "1", "2"), change("b", "1", "2".repeat(600_000))];
    await expect(apply(root, patch)).rejects.toThrow(/written to b \(ENOSPC: no space left on device\)/);
    expect(contentsOf(root)).toEqual(before);
    rmSync(join(root, "filler"));
    await apply(root, patch);
    expect(read(root, "a")).toBe("2");
  });
});

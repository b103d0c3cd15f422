import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SetupError } from "../../src/core/errors.ts";
import { textOf } from "../../src/core/patch.ts";
import { readPatchFile } from "../../src/verify/index.ts";
import { readSections } from "../../src/verify/patch-file/sections.ts";
import { renderDiff } from "../../src/workspace/diff.ts";
import { type Files, git, plainFolder, repository, writeFiles } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";

needs("bwrap");

const FILES = { "src/calc.py": "one\ntwo\n\nthree\n", "gone.txt": "-- x\n" };
const HUNK = "@@ -1,4 +1,4 @@\n one\n-two\n+2\n \n three\n";
const GIT_DIFF = `diff --git a/src/calc.py b/src/calc.py\n--- a/src/calc.py\n+++ b/src/calc.py\n${HUNK}`;
const CHANGED = { "src/calc.py": "one\n2\n\nthree\n" };
const creating = (name: string) => `--- /dev/null\n+++ ${name}\n@@ -0,0 +1 @@\n+x\n`;
const linking = (name: string, target: string) =>
  `diff --git a/${name} b/${name}\nnew file mode 120000\n--- /dev/null\n+++ b/${name}\n@@ -0,0 +1 @@\n+${target}\n\\ No newline at end of file\n`;

async function readerIn(folder: string) {
  const workspace = await openWorkspace(folder);
  return async (patch: string | Buffer) => {
    const changes = await readPatchFile(workspace, Buffer.from(patch));
    return Object.fromEntries(changes.map(({ path, after }) => [path, after && textOf(after)]));
  };
}

describe("a patch file", () => {
  test("gives one result however it was saved", async () => {
    const read = await readerIn(plainFolder(FILES));
    const forms = [
      GIT_DIFF,
      GIT_DIFF.replaceAll("\n", "\r\n"),
      GIT_DIFF.replaceAll("\n", "\r"),
      `${GIT_DIFF.replaceAll("\n", "\r")}\n`,
      `\uFEFF${GIT_DIFF}`,
      Buffer.from(`\uFEFF${GIT_DIFF.replaceAll("\n", "\r\n")}`, "utf16le"),
      `Try this:\n\n\`\`\`diff\n${GIT_DIFF}\`\`\`\n`,
      GIT_DIFF.trimEnd(),
      GIT_DIFF.replace("\n \n", "\n\n"),
      GIT_DIFF.replaceAll(/ [ab]\//g, " "),
      `--- src/calc.py.orig\t2024-01-01\n+++ src/calc.py\t2024-01-02\n${HUNK}`,
      `--- src/calc.py\n+++ src/calc.py.new\n${HUNK}`,
      `--- ./src/calc.py\n+++ ./src/calc.py\n${HUNK}`,
      `--- ../old/src/calc.py\n+++ src/calc.py\n${HUNK}`,
      `--- /work/v1/src/calc.py\n+++ /work/v2/src/calc.py\n${HUNK}`,
      "--- a/src/calc.py\n+++ b/src/calc.py\n@@ -2 +2 @@\n-two\n+2\n",
    ];
    for (const form of forms) expect.soft(await read(form).catch(String), String(form)).toEqual(CHANGED);
  });

  test("keeps the CRLF of a file, whichever endings it has itself", async () => {
    const crlf = (text: string) => text.replaceAll("\n", "\r\n");
    const read = await readerIn(plainFolder({ "src/calc.py": crlf(FILES["src/calc.py"]) }));
    for (const form of [GIT_DIFF, crlf(GIT_DIFF), GIT_DIFF.replace(HUNK, crlf(HUNK).replace("\r", ""))]) {
      expect(await read(form)).toEqual({ "src/calc.py": crlf(CHANGED["src/calc.py"]) });
    }
  });

  test("may be relative to the root or to where the user stands", async () => {
    const read = await readerIn(join(repository(FILES), "src"));
    expect(await read(GIT_DIFF)).toEqual(CHANGED);
    expect(await read(GIT_DIFF.replaceAll("src/", ""))).toEqual(CHANGED);
    expect(await read(`--- calc.py.orig\n+++ calc.py\n${HUNK}`)).toEqual(CHANGED);
  });

  test("from diff -ruN adds and deletes files", async () => {
    const root = plainFolder(FILES);
    const edited = join(dirname(root), "edited");
    cpSync(root, edited, { recursive: true });
    rmSync(join(edited, "gone.txt"));
    writeFiles(edited, { ...CHANGED, "新 file.txt": "new\n" });
    const { stdout } = spawnSync("diff", ["-ruN", "project", "edited"], { cwd: dirname(root) });
    expect(await (await readerIn(root))(stdout)).toEqual({ ...CHANGED, "gone.txt": null, "新 file.txt": "new\n" });
  });

  test("from format-patch may be a series with renames, modes, empty and binary files", async () => {
    const root = repository({ ...FILES, "run.sh": "true\n" });
    const workspace = await openWorkspace(root);
    const commit = (files: Files) => {
      writeFiles(root, files);
      git(root, "add", "--all");
      git(root, "commit", "--quiet", "--message=Change\n\n--- not a header");
    };
    chmodSync(join(root, "run.sh"), 0o755);
    commit({ ...CHANGED, "logo.bin": Buffer.from([0, 1, 2]), "empty 文件": "" });
    git(root, "mv", "src/calc.py", "src/sum 和.py");
    git(root, "rm", "gone.txt");
    commit({});
    const patch = await readPatchFile(workspace, Buffer.from(git(root, "format-patch", "--stdout", "HEAD~2")));
    expect(patch.map(({ path, after }) => [path, after?.kind, textOf(after)])).toEqual([
      ["empty 文件", "file", ""],
      ["gone.txt", undefined, ""],
      ["logo.bin", "file", "\0\x01\x02"],
      ["run.sh", "executable", "true\n"],
      ["src/calc.py", undefined, ""],
      ["src/sum 和.py", "file", CHANGED["src/calc.py"]],
    ]);
  });

  test("that darn wrote reads back as the same patch", { tags: "slow" }, async () => {
    const line = fc.constantFrom(
      "a\n",
      "\n",
      "-- x\n",
      "++ y\n",
      "b\r\n",
      "@@ -1 +1 @@\n",
      "diff --git a/x b/x\n",
      "\xe9",
      "```\n",
    );
    const bytes = fc.array(line, { maxLength: 8 }).map((lines) => Buffer.from(lines.join(""), "latin1"));
    const empty = await openWorkspace(plainFolder({}));
    const property = fc.asyncProperty(bytes, bytes, async (before, after) => {
      fc.pre(!before.equals(after));
      const workspace = empty.withSnapshot(empty.snapshot.withPasted([empty.snapshot.change("a b.txt", before)]));
      const patch = [workspace.snapshot.change("a b.txt", after)];
      expect(await readPatchFile(workspace, await renderDiff(patch))).toEqual(patch);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test("is refused with its cause", async () => {
    const root = plainFolder({ ...FILES, ".gitignore": "dist\n", "dist/a.js": "" });
    symlinkSync("..", join(root, "up"));
    const read = await readerIn(root);
    const refusals: [string | Buffer, string][] = [
      ["", "is empty"],
      ["hello\n", "not a unified diff"],
      [GIT_DIFF.replace("-two", "-zwei"), "does not apply to src/calc.py (patch failed"],
      [GIT_DIFF.replaceAll("\n", "  \n"), "src/calc.py: its spaces or tabs differ"],
      [GIT_DIFF.replace(" one", " \tone"), "its spaces or tabs differ"],
      [GIT_DIFF.replace(" one", "\u00a0one"), "its spaces or tabs differ"],
      [GIT_DIFF.replace(/^/gm, "    "), "indented or quoted"],
      [GIT_DIFF.replace(/^/gm, "> "), "indented or quoted"],
      [GIT_DIFF.replace(/^.+/gm, "\x1b[1m$&\x1b[m"), "colour codes"],
      [GIT_DIFF.replace(" three\n", ""), "(corrupt patch"],
      [GIT_DIFF.replaceAll("calc", "none"), "does not apply to src/none.py"],
      [GIT_DIFF.replace("-two\n+2", "-2\n+two"), "already applied"],
      [GIT_DIFF + GIT_DIFF.replace("-two\n+2", "-2\n+two"), "changes no file"],
      ["Binary files a/x and b/x differ\n", "--binary"],
      [Buffer.alloc(33 * 2 ** 20), "32 MiB"],
      [creating("b/dist/b.js"), "ignored by git"],
      ...[
        ...["b/../x", "../x", "/nowhere/x", "b/src/../../x", "b/.git/hooks/x", ".git/config", "b/up/x"].map(creating),
        GIT_DIFF + creating("/nowhere/x"),
        `--- /nowhere/x\n+++ /nowhere/x\n${HUNK}`,
        "diff --git a/gone.txt b/../x\nsimilarity index 100%\nrename from gone.txt\nrename to ../x\n",
        linking("out", "../x"),
        linking("out", "/nowhere"),
        linking("src/here", "..") + linking("out", "src/here/.."),
      ].map((patch): [string, string] => [patch, "reaches outside the project"]),
    ];
    for (const [patch, cause] of refusals) {
      const error = await read(patch).catch((thrown) => thrown);
      expect.soft(error, cause).toBeInstanceOf(SetupError);
      expect.soft(error.message, String(patch).slice(0, 200)).toContain(cause);
    }
  });
});

test("a lone CR in a changed line begins no header", () => {
  const added = `+${"\r+++ b".repeat(1000)}\r`;
  const [section] = readSections(Buffer.from(`--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n${added}\n`));
  expect(section?.hunks).toEqual(["@@ -0,0 +1 @@", added]);
});

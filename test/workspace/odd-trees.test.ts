import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { shellCommand } from "../../src/core/command.ts";
import { copyIfPresent } from "../../src/workspace/files.ts";
import { KeptTrees } from "../../src/workspace/kept-trees.ts";
import { decodeName, encodePath } from "../../src/workspace/names.ts";
import { takeSnapshot } from "../../src/workspace/take-snapshot.ts";
import { plainFolder, read, tempFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";

needs("bwrap");

const LATIN_1 = String.raw`"$(printf 'caf\351')"`;
/** Nests from the inside out, so that the shell never needs a long path. */
const DEEP = `n=${"n".repeat(200)}; mkdir $n; touch $n/file; for i in $(seq 30); do mkdir up; mv $n up; mv up $n; done`;

async function open(root: string) {
  const workspace = await openWorkspace(root);
  const copy = workspace.newCopy();
  const says = async (line: string) => (await copy.run(shellCommand(line), { timeoutSeconds: 120 })).output;
  return { workspace, copy, says };
}

test("any name comes back as the bytes that it was", () => {
  const roundTrip = fc.property(fc.uint8Array(), fc.string({ unit: "binary" }), (bytes, folder) => {
    const path = encodePath(`${folder}/${decodeName(Buffer.from(bytes))}`);
    expect(Buffer.from(path)).toEqual(Buffer.concat([Buffer.from(`${folder}/`), bytes]));
  });
  fc.assert(roundTrip, { seed: 1 });
});

test.each([
  ["a name that is not UTF-8", `mkdir ${LATIN_1}; touch ${LATIN_1}/${LATIN_1}; chmod 500 ${LATIN_1}`],
  ["a tree deeper than PATH_MAX", DEEP],
])("%s is in no patch, and outlasts neither a reset nor the run", async (_, make) => {
  const { workspace, copy, says } = await open(plainFolder({ "src/a": "1" }));
  const everywhere = `for at in "$PWD" "$PWD/src" /tmp ${copy.exchange}; do cd $at; ${make}; done`;
  const list = `ls -A . src /tmp ${copy.exchange}`;
  const before = await says(list);
  expect(await says(everywhere)).toBe("");
  expect(await copy.changes()).toEqual([]);
  copy.reset();
  expect(await says(list)).toBe(before);
  await says(everywhere);
  workspace.close();
  expect(existsSync(workspace.dir)).toBe(false);
});

test("the project's own files are in every copy, whatever their names", async () => {
  const root = plainFolder({});
  execFileSync("sh", ["-c", `mkdir ${LATIN_1}; echo 1 > ${LATIN_1}/menu; ln -s ${LATIN_1} link`], { cwd: root });
  const { copy, says } = await open(root);
  expect(await says("cat link/menu; echo 2 > link/menu")).toBe("1\n");
  copy.reset();
  expect(await says(`cat ${LATIN_1}/menu`)).toBe("1\n");
});

test("a project that is too deep to copy is refused in plain words", async () => {
  const root = plainFolder({});
  execFileSync("sh", ["-c", DEEP], { cwd: root });
  await expect(openWorkspace(root)).rejects.toThrow(/too long to be copied: n+.*\.gitignore/);
});

test("a file that goes or changes its kind before it is copied is taken as it is by then", async () => {
  const root = plainFolder({ gone: "", folder: "", kept: "1" });
  symlinkSync("kept", join(root, "link"));
  const { project, inventory } = await openWorkspace(root);
  const target = tempFolder();
  const seen = inventory.files.map((name) => [name, lstatSync(join(root, name))] as const);
  for (const name of ["gone", "folder", "link"]) rmSync(join(root, name));
  mkdirSync(join(root, "folder"));
  execFileSync("cp", ["kept", "link"], { cwd: root });

  for (const [name, stats] of seen) copyIfPresent(join(root, name), join(target, name), stats);
  expect([readdirSync(target), read(target, "link")]).toEqual([["kept", "link"], "1"]);
  const place = { dir: join(target, "baseline"), kept: new KeptTrees(undefined, root, target), further: new Map() };
  expect([...takeSnapshot(project, inventory, place).snapshot.files]).toEqual(["kept", "link"]);
});

import { lstatSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { locate } from "../../src/repair/agent/files/locate.ts";
import { bubblewrap } from "../../src/sandbox/bwrap/index.ts";
import { Subject } from "../sandbox/suite/subject.ts";
import { read, repository, writeFiles } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { says } from "./large-project.ts";

needs("bwrap");

const MIB = 2 ** 20;
const newer = new Subject("bwrap");
const older = new Subject("bwrap", "", async (opened) =>
  bubblewrap("bwrap", { hardened: false, overlay: false }, opened),
);

/** Sparse files that begin with `data`. */
function writeData(root: string, sizes: Record<string, number>) {
  for (const [path, size] of Object.entries(sizes)) {
    writeFiles(root, { [path]: "data" });
    truncateSync(join(root, path), size);
  }
}

const sizeOf = (dir: string, path: string) => lstatSync(join(dir, path), { throwIfNoEntry: false })?.size ?? 0;

describe.each([
  ["with overlays", newer],
  ["without overlays", older],
])("%s", (_, subject) => {
  test("ignored data can be read, is not copied, and never changes", async () => {
    const ignore = "data/*\n!data/.gitkeep\n*.parquet\nraw/\n";
    const root = repository({ ".gitignore": ignore, "data/.gitkeep": "", "src/a.py": "" });
    const sizes = { "data/part": 5000 * MIB, "src/big.parquet": 9 * MIB, "raw/dump": 300 * MIB };
    writeData(root, sizes);
    writeFiles(root, { "data/.env": "TOKEN=marker-12345" });
    const { workspace, copy, says } = await subject.open(root);
    for (const path of Object.keys(sizes)) {
      await says(`printf oops | dd of=${path} conv=notrunc; rm -f ${path}`);
      expect(await says(`head -c 4 ${path}`)).toBe("data");
      expect([sizeOf(copy.dir, path), sizeOf(workspace.snapshot.dir, path)]).toEqual([0, 0]);
      expect(locate(copy, path).file).toBe(join(root, path));
    }
    expect(await says("cat data/.env 2>/dev/null; git status --short")).toBe("");
    expect(await copy.changes()).toEqual([]);
  });

  test("small ignored files, and large ones that a build or a test makes, can be written to", async () => {
    const root = repository({ ".gitignore": "*.sqlite3\n*.csv\ndist/\n", "log/.keep": "" });
    const sizes = { "db.sqlite3": 9 * MIB, "log/small.csv": 100, "dist/app.js": 9 * MIB };
    writeData(root, sizes);
    const { says } = await subject.open(root);
    expect(await says(`for file in ${Object.keys(sizes).join(" ")}; do echo 1 > $file; cat $file; done`)).toBe(
      "1\n1\n1\n",
    );
  });
});

test("source beside ignored data stays in the baseline", async () => {
  const root = repository({ ".gitignore": "*.bin\n", "data/.gitkeep": "", "data/tools/load.py": "1" });
  writeData(root, { "data/model.bin": 9 * MIB });
  const { workspace } = await newer.open(root);
  expect([workspace.snapshot.text("data/tools/load.py"), ...workspace.borrowing.files]).toEqual([
    "1",
    "data/model.bin",
  ]);
});

test("an unconfined command cannot change the user's data", async () => {
  const root = repository({ ".gitignore": "*.bin\n" });
  writeData(root, { "model.bin": 9 * MIB });
  await (await new Subject("none").open(root)).says("echo oops > model.bin");
  expect(read(root, "model.bin").slice(0, 4)).toBe("data");
});

test("thousands of ignored folders are all there, and the large ones are not copied", { tags: "slow" }, async () => {
  const packages = Array.from({ length: 1200 }, (_, number) => `packages/${number}`);
  const root = repository({
    ".gitignore": "dist/\nout/\n",
    ...Object.fromEntries(packages.map((it) => [`${it}/a`, ""])),
  });
  writeFiles(
    root,
    Object.fromEntries(packages.flatMap((it) => [`${it}/dist/x`, `${it}/out/x`].map((path) => [path, ""]))),
  );
  writeData(root, Object.fromEntries(packages.slice(0, 1000).map((it) => [`${it}/out/x`, MIB])));
  writeFiles(root, { "packages/1/dist/.env": "TOKEN=marker-12345" });
  const { workspace } = await newer.open(root);
  const line = "ls packages/*/*/x | wc -l; head -c 4 packages/999/out/x; cat packages/1/dist/.env 2>/dev/null";
  expect(await workspace.withFreshCopy([], (copy) => says(copy, line))).toBe("2400\ndata");
  expect(sizeOf(workspace.snapshot.dir, "packages/999/out/x")).toBe(0);
});

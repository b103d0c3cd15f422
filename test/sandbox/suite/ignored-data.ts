import { lstatSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { locate } from "../../../src/repair/agent/files/locate.ts";
import { repository, writeFiles } from "../../support/project.ts";
import type { Subject } from "./subject.ts";

export const MIB = 2 ** 20;

/** Sparse files that begin with `data`. */
export function writeData(root: string, sizes: Record<string, number>) {
  for (const [path, size] of Object.entries(sizes)) {
    writeFiles(root, { [path]: "data" });
    truncateSync(join(root, path), size);
  }
}

export const sizeOf = (dir: string, path: string) => lstatSync(join(dir, path), { throwIfNoEntry: false })?.size ?? 0;

/** For the sandboxes that confine. */
export function ignoredDataSuite(subject: Subject) {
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
}

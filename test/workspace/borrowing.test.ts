import { expect, test } from "vitest";
import { MIB, sizeOf, writeData } from "../sandbox/suite/ignored-data.ts";
import { Subject } from "../sandbox/suite/subject.ts";
import { read, repository, writeFiles } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { says } from "./large-project.ts";

needs("bwrap");

const subject = new Subject("bwrap");

test("source beside ignored data stays in the baseline", async () => {
  const root = repository({ ".gitignore": "*.bin\n", "data/.gitkeep": "", "data/tools/load.py": "1" });
  writeData(root, { "data/model.bin": 9 * MIB });
  const { workspace } = await subject.open(root);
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
  const { workspace } = await subject.open(root);
  const line = "ls packages/*/*/x | wc -l; head -c 4 packages/999/out/x; cat packages/1/dist/.env 2>/dev/null";
  expect(await workspace.withFreshCopy([], (copy) => says(copy, line))).toBe("2400\ndata");
  expect(sizeOf(workspace.snapshot.dir, "packages/999/out/x")).toBe(0);
});

import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { canBeDiverted, type Mount } from "../../src/sandbox/mounts.ts";
import { plainFolder, tempFolder } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";

needs("bwrap");

const sh = (line: string) => ["/bin/sh", "-c", line];

it.each([
  ["/project/node_modules", false],
  ["/project/packages/a/node_modules", true],
  ["/home/user/.cache/go", false],
])("knows whether a command could divert a mount at %s", (at, expected) => {
  const mounts: Mount[] = [
    { kind: "writable", at: "/project", source: "/copy" },
    { kind: "lent", at },
  ];
  expect(canBeDiverted(mounts)).toBe(expected);
});

it("lets no command move a mount point", async () => {
  const copy = (await openWorkspace(plainFolder({ "node_modules/a.js": "" }))).newCopy();
  const { output } = await copy.run(sh("mv node_modules moved"), { timeoutSeconds: 60 });
  expect(output).toMatch(/busy/i);
});

it("makes no mount point through a link that a command left in /var/tmp", async () => {
  const [outer, elsewhere] = [mkdtempSync("/var/tmp/darn-test-"), tempFolder()];
  onTestFinished(() => rmSync(outer, { recursive: true }));
  mkdirSync(`${outer}/project`);
  const copy = (await openWorkspace(`${outer}/project`)).newCopy();
  const swap = `cd /; mv ${outer} ${outer}-moved && ln -s /oldroot${elsewhere} ${outer} && echo swapped`;
  expect((await copy.run(sh(swap), { timeoutSeconds: 60 })).output).toBe("swapped\n");

  expect((await copy.run(sh("pwd -P"), { timeoutSeconds: 60 })).output).toBe(`${outer}/project\n`);
  expect(readdirSync(elsewhere)).toEqual([]);
});

it("builds the next sandbox only after a command that could put a link in its way", async () => {
  const elsewhere = tempFolder();
  const copy = (await openWorkspace(plainFolder({ "a/index.js": "", "a/node_modules/b.js": "lent" }))).newCopy();
  const running = copy.run(sh(`sleep 0.3; mv a moved && ln -s /oldroot${elsewhere} a`), { timeoutSeconds: 60 });
  const next = copy.standBy(running);
  await running;

  const { output } = await next.run(sh("cat a/node_modules/b.js"), 60);
  expect(output).toBe("lent");
  expect(readdirSync(elsewhere)).toEqual([]);
});

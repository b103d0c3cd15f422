import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { shellCommand } from "../../src/core/command.ts";
import { change, contentsOf } from "../deliver/support.ts";
import { smallDisk } from "../sandbox/machine.ts";
import { Subject } from "../sandbox/suite/subject.ts";
import { plainFolder, repository, writeFiles } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";

needs("bwrap");

const subject = new Subject("bwrap");

test("caches, logs, secrets and huge files stay out of the patch without a .gitignore; new source stays in", async () => {
  const { says, copy } = await subject.open(plainFolder({ "a.py": "1", same: "1", gone: "1" }));
  await says(`mkdir -p __pycache__ coverage node_modules/m pkg; truncate -s 20M dump; touch same; rm gone; chmod +x a.py
    touch __pycache__/a.pyc coverage/lcov.info .coverage node_modules/m/i.js run.log .env pkg/new.py /tmp/try.py`);
  const changes = (await copy.changes()).map(({ path, after }) => `${path} ${after?.kind}`);
  expect(changes).toEqual(["a.py executable", "gone undefined", "pkg/new.py file"]);
});

test("ignored files are present but never in the patch, and committed fixtures are no secrets", async () => {
  const root = repository({ ".gitignore": "_*.py\n", "t/server.key": "k\n", "credentials/a/b.py": "c\n" });
  writeFiles(root, { "_version.py": "v\n" });
  const { says, copy } = await subject.open(root);
  expect(await says("cat _version.py t/server.key credentials/a/b.py; echo | tee _version.py > _new.py")).toBe(
    "v\nk\nc\n",
  );
  expect(await copy.changes()).toEqual([]);
});

test("a copy lacks the caches of known tools, and holds a project's own folder with such a name", async () => {
  const { says } = await subject.open(plainFolder({ ".http_cache/reply": "1", ".pytest_cache/v": "1" }));
  expect(await says("ls -d .*_cache")).toBe(".http_cache\n");
});

test("a folder that holds only ignored leftovers can take new source", async () => {
  const files = { ".gitignore": "__pycache__/\n", "tests/unit/__pycache__/old.pyc": "" };
  const { says, copy } = await subject.open(repository(files));
  await says("touch tests/unit/test_new.py");
  expect((await copy.changes()).map(({ path }) => path)).toEqual(["tests/unit/test_new.py"]);
});

test("a reset undoes everything, even an edit that keeps size and time", async () => {
  const root = plainFolder({ a: "1", "d/b": "1", "e/c": "1", f: "1" });
  symlinkSync("a", join(root, "link"));
  const { says, copy } = await subject.open(root);
  const before = contentsOf(copy.dir);
  await says(`touch -r a /tmp/when; printf 2 > a; touch -r /tmp/when a; rm -r d f; touch d; mkdir -p f/g
    chmod 500 e; ln -sf d link; mkfifo pipe; touch ${copy.exchange}/left`);
  copy.reset();
  expect(contentsOf(copy.dir)).toEqual(before);
  expect([await says("ls /tmp/when 2>/dev/null"), copy.receivedNames()]).toEqual(["", []]);
});

test("darn neither reads nor writes through a link that a command left", async () => {
  const outside = plainFolder({ b: "private" });
  const { says, copy } = await subject.open(plainFolder({ "d/b": "1" }));
  await says(`rm -r d; ln -s ${outside} d; ln -s ${outside}/b ${copy.exchange}/report; mkfifo ${copy.exchange}/pipe`);
  expect((await copy.changes()).find(({ path }) => path === "d/b")?.after).toBeNull();
  expect([copy.received("report"), copy.received("pipe")]).toEqual([null, null]);
  copy.write([change("d/b", "1", "2")]);
  expect(() => copy.write([change("../out", null, "2")])).toThrow("outside the project");
  expect(contentsOf(outside).b).toMatch(/private$/);
});

test("a secret's value is masked even where the project repeats it", async () => {
  const { says } = await subject.open(plainFolder({ ".env.prod": "TOKEN=marker-12345", notes: "is marker-12345" }));
  expect(await says("cat notes")).toBe("is [secret withheld]");
});

test("two runs on one project do not see each other, nor the user's later edits", async () => {
  const root = repository({ a: "1\n" });
  const [one, other] = await Promise.all([subject.open(root), subject.open(root)]);
  writeFiles(root, { a: "later\n" });
  await one.says("echo 2 > a");
  other.copy.reset();
  expect(await other.says("cat a")).toBe("1\n");
});

describe("on a full disk", () => {
  needs("root");

  test("opening says so, and leaves nothing", async () => {
    const disk = smallDisk();
    const opening = openWorkspace(plainFolder({ big: Buffer.alloc(2 ** 21) }), { dir: join(disk, "w") });
    await expect(opening).rejects.toThrow(`The disk that holds ${disk} is full.`);
    expect(readdirSync(disk)).toEqual([]);
  });

  test.each(["head -c 2M /dev/zero", "head -c 2M /dev/zero > big 2>/dev/null"])(
    "`%s` is an error of set-up, not a failing command",
    async (line) => {
      const disk = smallDisk();
      const workspace = await openWorkspace(plainFolder({}), { dir: join(disk, "w") });
      await expect(workspace.newCopy().run(shellCommand(line), { timeoutSeconds: 100 })).rejects.toThrow("is full.");
    },
  );
});

test("a command has the user's colour settings and no others, and its colours are stripped", async () => {
  const hostEnvironment = { PATH: process.env.PATH, TERM: "xterm" };
  const copy = (await openWorkspace(plainFolder({}), { hostEnvironment })).newCopy();
  const line = String.raw`printf '\033[31m%s' "$TERM:$NO_COLOR"`;
  expect((await copy.run(shellCommand(line), { timeoutSeconds: 120 })).output).toBe("xterm:");
});

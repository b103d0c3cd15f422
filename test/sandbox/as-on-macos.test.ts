// Seatbelt cannot run here. These are the conditions of macOS that Linux can be given.
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { shellCommand } from "../../src/core/command.ts";
import { Home } from "../../src/run/home.ts";
import { selfTest } from "../../src/run/self-test.ts";
import { chooseSandbox } from "../../src/sandbox/index.ts";
import { noSandbox } from "../../src/sandbox/none.ts";
import { NO_EXCEPTIONS, type Sandbox } from "../../src/sandbox/sandbox.ts";
import { privateHome } from "../../src/sandbox/seatbelt/home.ts";
import { cloneFile } from "../../src/workspace/clone-file.ts";
import { cleanEnvironment } from "../support/environment.ts";
import { failureOf } from "../support/failure.ts";
import { plainFolder, tempFolder, writeFiles } from "../support/project.ts";
import { needs } from "../support/tools.ts";
import { openWorkspace } from "../support/workspace.ts";
import { Subject } from "./suite/subject.ts";

needs("python");

test("with a long state folder that has a space, a command can name the project and make a socket", async () => {
  const home = new Home({
    DARN_HOME: join(tempFolder(), "Users/someone.with-a-long-name/Library/Application Support"),
  });
  const root = plainFolder({ a: "copied" });
  const workspace = await openWorkspace(root, { sandbox: noSandbox, dir: home.newWorkDir("spaces", "none") });
  const line = `cd ${root} && cat a && python3 -c 'import multiprocessing as m; m.Manager().shutdown()' && touch "$TMPDIR/b"`;
  const { output, ending } = await workspace.newCopy().run(shellCommand(line), { timeoutSeconds: 60 });
  expect([output, ending]).toEqual(["copied", { kind: "exited", status: 0 }]);
  workspace.close();
  expect(existsSync(workspace.dir)).toBe(false);
});

test("a copy that stands elsewhere is told to open a neighbour of the project, and then finds it", async () => {
  const root = plainFolder({});
  writeFiles(dirname(root), { "rates/eur": "2" });
  const rates = join(dirname(root), "rates/eur");
  const closed = await openWorkspace(root, { sandbox: noSandbox });
  await expect(failureOf(closed, ["cat", "../rates/eur"])).rejects.toThrow(`--allow-path ${rates}`);
  const { says } = await new Subject("none").open(root, { exceptions: { paths: [rates] } });
  expect(await says("cat ../rates/eur")).toBe("2");
});

test("a relative link out of the project leads where it did", async () => {
  const [root, rates] = [plainFolder({}), plainFolder({ eur: "2" })];
  symlinkSync(`../../${basename(dirname(rates))}/${basename(rates)}`, join(root, "data"));
  expect(await (await new Subject("none").open(root)).says("cat data/eur")).toBe("2");
});

test("the private home holds what is lent and no settings, until a reset", async () => {
  const real = plainFolder({ ".gitconfig": "[broken", ".cargo/config.toml": "", ".cargo/registry/a": "lent" });
  const withHome: Sandbox = {
    ...noSandbox,
    run: (launch) => noSandbox.run({ ...launch, env: { ...launch.env, ...privateHome(launch, launch.view.caches) } }),
  };
  const hostEnvironment = { ...cleanEnvironment(), HOME: real, CARGO_HOME: join(real, ".cargo") };
  const copy = (
    await openWorkspace(plainFolder({ "Cargo.toml": "" }), { sandbox: withHome, hostEnvironment })
  ).newCopy();
  const says = async (line: string) => (await copy.run(shellCommand(line), { timeoutSeconds: 60 })).output;
  expect(await says('git init -q a; ls "$CARGO_HOME"; cat ~/.cargo/registry/a; touch ~/left')).toBe("registry\nlent");
  expect(await says('case "$MAVEN_OPTS" in *" -Duser.home=$HOME") ls ~;; esac')).toBe("left\n");
  copy.reset();
  expect(await says("ls ~")).toBe("");
  expect([readdirSync(real).sort(), readFileSync(join(real, ".cargo/registry/a"), "utf8")]).toEqual([
    [".cargo", ".gitconfig"],
    "lent",
  ]);
});

test("a large file is cloned by `cp -c`, and nothing is left where that fails", () => {
  const folder = plainFolder({ large: "x".repeat(5 * 2 ** 20), small: "x" });
  const [works, fails] = [join(folder, "works"), join(folder, "fails")];
  writeFileSync(works, '#!/bin/sh\n[ "$1" = -c ] && cat "$2" > "$3"\n', { mode: 0o755 });
  writeFileSync(fails, '#!/bin/sh\necho part > "$3"; exit 1\n', { mode: 0o755 });
  chmodSync(join(folder, "large"), 0o750);
  const target = join(folder, "clone");
  const clone = (name: string, cp: string) => cloneFile(join(folder, name), target, statSync(join(folder, name)), cp);
  expect([clone("small", works), clone("large", fails), existsSync(target)]).toEqual([false, false, false]);
  expect([clone("large", works), statSync(target).mode & 0o777, clone("large", works)]).toEqual([true, 0o750, false]);
});

describe("doctor's self-test", () => {
  needs("bwrap");
  const host = { env: cleanEnvironment(), signal: new AbortController().signal };
  const bwrap = (network: boolean) =>
    chooseSandbox("bwrap", { ...NO_EXCEPTIONS, network }, process.env.PATH, async () => false);
  const tried = (sandbox: Sandbox) => selfTest(sandbox, join(tempFolder(), "test"), host);

  test("passes in a sandbox that holds", async () => {
    expect(await tried(await bwrap(false))).toContain("use git; they cannot write elsewhere");
  });

  test("names each way in which one does not", async () => {
    await expect(tried(await bwrap(true))).rejects.toThrow("commands can reach the network.");
    await expect(tried(noSandbox)).rejects.toThrow("can write elsewhere, can read secrets, can reach the network");
  });
});

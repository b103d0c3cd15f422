/** @module-tag slow */
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { deliverLater, undo } from "../../src/run/finished-run.ts";
import type { Host } from "../../src/run/host.ts";
import { withJournal } from "../../src/run/journal.ts";
import { resume } from "../../src/run/resume.ts";
import { DARN, darnIn } from "../support/darn.ts";
import { cleanEnvironment } from "../support/environment.ts";
import { git, plainFolder, read, repository, tempFolder, writeFiles } from "../support/project.ts";
import { SWITCH, shell, submit } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";
import { contentsOf } from "./support.ts";

needs("bwrap");

/** A pattern, since each architecture has its own names. */
const WRITING_CALLS =
  "/^(p?write|open|f?(data)?sync|ftruncate|rename|(un|sym)?link|mkdir|rmdir|[fl]?ch(mod|own)|utime)";
const SWEEP_MILLISECONDS = 600_000;

type Call = { name: string; nth: number; line: string };

/** A finished run whose patch edits a file, deletes one with its folder, and adds one in a new folder. */
async function finishedRun() {
  const files = { "state.txt": "off\n", "old/lock.txt": "1\n" };
  const root = plainFolder({ ...files, "check.sh": "grep -qx on state.txt && ! test -e old/* && test -e new/*\n" });
  for (const [path, mode] of Object.entries({ "state.txt": 0o640, old: 0o750, "old/lock.txt": 0o600 }))
    chmodSync(join(root, path), mode);
  const darn = darnIn(root);
  const edits = [SWITCH.fix, shell("rm old/lock.txt && mkdir new && echo 2 > new/open.txt"), submit()];
  const { id, verdict } = (await darn.fixWith([edits], SWITCH.args)).result;
  expect(verdict).toBe("verified");

  const env = { ...cleanEnvironment(), DARN_HOME: darn.home };
  const host: Host = { env, signal: new AbortController().signal, emit: () => {}, confirm: async () => false };
  const apply = () => deliverLater(id, { deliver: "apply" }, host);
  const unpatched = contentsOf(root);
  await apply();
  const patched = contentsOf(root);
  await undo(id, host);

  const log = join(tempFolder(), "log");
  const traced = (args: readonly string[], flags: readonly string[]) =>
    spawnSync("strace", ["-o", log, "-y", ...flags, process.execPath, DARN, ...args], { cwd: root, env });

  /** The calls with which a command changes the project or the state folder. */
  function writesOf(args: readonly string[]): Call[] {
    expect(traced(args, ["-e", `trace=${WRITING_CALLS}`]).status).toBe(0);
    const counts = new Map<string, number>();
    return readFileSync(log, "utf8")
      .split("\n")
      .flatMap((line) => {
        const name = line.slice(0, line.indexOf("("));
        counts.set(name, (counts.get(name) ?? 0) + 1);
        const isOurs = line.includes(root) || line.includes(darn.home);
        const writes = !line.includes(" = -1 ") && (!name.startsWith("open") || line.includes("O_CREAT"));
        return isOurs && writes ? [{ name, nth: counts.get(name) ?? 0, line }] : [];
      });
  }

  function killAt({ name, nth, line }: Call, args: readonly string[]): void {
    const { signal } = traced(args, ["-e", `trace=${name}`, "-e", `inject=${name}:signal=KILL:when=${nth}`]);
    expect(signal, line).toBe("SIGKILL");
  }

  /** Returns what puts the project and the state folder back as they are now. */
  function checkpoint(): () => void {
    const copies = [root, darn.home].map((folder) => [folder, tempFolder()] as const);
    for (const [folder, copy] of copies) execFileSync("cp", ["-a", `${folder}/.`, copy]);
    return () => {
      for (const [folder, copy] of copies) {
        for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true });
        execFileSync("cp", ["-a", `${copy}/.`, folder]);
      }
    };
  }

  /** Leaves an apply that has replaced some of the files. */
  function killHalfway(): void {
    const goBack = checkpoint();
    const lastRename = writesOf(["apply", id]).findLast(({ name }) => name.startsWith("rename")) as Call;
    goBack();
    killAt(lastRename, ["apply", id]);
  }

  return { root, darn, id, host, apply, unpatched, patched, writesOf, killAt, checkpoint, killHalfway };
}

type Run = Awaited<ReturnType<typeof finishedRun>>;

describe("under strace", () => {
  needs("strace");

  it.each<[string, (run: Run) => unknown, (id: string) => string[]]>([
    ["an apply", () => {}, (id) => ["apply", id]],
    ["an undo", (run) => run.apply(), (id) => ["undo", id]],
    ["the command after a kill", (run) => run.killHalfway(), () => ["runs"]],
  ])(
    "%s, killed at any call that writes, leaves each file whole, and the next command sets all right",
    async (_, prepare, command) => {
      const run = await finishedRun();
      const { root, darn, id, host, unpatched, patched } = run;
      await prepare(run);
      const goBack = run.checkpoint();
      const calls = run.writesOf(command(id));
      expect(calls.filter(({ line }) => /^rename.*\/\.darn-/.test(line)).length).toBeGreaterThan(0);

      for (const call of calls) {
        goBack();
        run.killAt(call, command(id));
        const left = contentsOf(root);
        for (const path of ["state.txt", "old/lock.txt", "new/open.txt", "check.sh"])
          expect([unpatched[path], patched[path]], `${path} at ${call.line}`).toContain(left[path]);

        const settled = await withJournal(host, (journal) => journal.get(id, "result"));
        const isApplied = settled?.delivery?.kind === "applied";
        expect(contentsOf(root), call.line).toEqual(isApplied ? patched : unpatched);
        if (!isApplied) await run.apply();
        await undo(id, host);
        expect(contentsOf(root), call.line).toEqual(unpatched);
        await resume({ id, deliver: "apply" }, host);
        expect([contentsOf(root), readdirSync(join(darn.home, "intents"))], call.line).toEqual([patched, []]);
      }
    },
    SWEEP_MILLISECONDS,
  );

  it("keeps an edit that the user made after the kill, and says what became of the delivery", async () => {
    const { root, darn, id, unpatched, killHalfway } = await finishedRun();
    killHalfway();
    writeFiles(root, { "state.txt": "mine\n" });
    expect((await darn.run(["runs"])).stderr).toContain(`run ${id} was cut short, and is now taken back`);
    expect(contentsOf(root)).toEqual({ ...unpatched, "state.txt": expect.stringContaining("mine") });
  });
});

/** A PATH whose git kills darn when it is asked to change a branch, having first run `before`. */
function killingGit(before: string): Record<string, string> {
  const folder = tempFolder();
  const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const script = `#!/bin/sh\ngit=${real}\ncase "$*" in *update-ref*) ${before}; kill -9 $PPID; exit;; esac\nexec $git "$@"\n`;
  writeFiles(folder, { git: script });
  chmodSync(join(folder, "git"), 0o755);
  return { PATH: `${folder}:${process.env.PATH}` };
}

it.each([
  ["before git acts", ":"],
  ["while git holds its lock", 'for word; do case $word in refs/*) touch ".git/$word.lock";; esac; done'],
  ["once git has acted", '$git "$@"'],
])("a branch is known to resume and undo, when darn is killed %s", async (_, before) => {
  const root = repository(SWITCH.files);
  mkdirSync(join(root, ".git/refs/heads/darn"));
  const [darn, env] = [darnIn(root), killingGit(before)];
  await expect(darn.fixWith([[SWITCH.fix, submit()]], ["--branch", ...SWITCH.args], { env })).rejects.toThrow("JSON");
  const id = (await darn.json<{ runs: { id: string }[] }>(["runs"])).result.runs[0]?.id ?? "";

  expect(await darn.json(["resume", id])).toMatchObject({ status: 0, result: { delivery: { kind: "branch" } } });
  expect([git(root, "show", `darn/${id}:state.txt`), read(root, "state.txt")]).toEqual(["on\n", "off\n"]);
  expect((await darn.run(["undo", id], { env })).status).toBeNull();
  expect((await darn.run(["undo", id])).status).toBe(0);
  expect(git(root, "branch", "--list", "darn/*")).toBe("");
});

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, statSync, utimesSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { thisProcess } from "../../src/core/process-name.ts";
import { DAY } from "../../src/core/time.ts";
import { Home } from "../../src/run/home.ts";
import { Journal } from "../../src/store/journal.ts";
import { openSqlite } from "../../src/store/sqlite.ts";
import { serve } from "../server/serve.ts";
import { darnIn } from "../support/darn.ts";
import { plainFolder, tempFolder, writeFiles } from "../support/project.ts";
import { SWITCH } from "../support/scripts.ts";
import { needs } from "../support/tools.ts";

/** Days since it began and since its last event, its state, and its process. */
const RUNS = {
  old: [50, 50, "finished", "7.elsewhere"],
  orphaned: [40, 40, "running", "7.elsewhere"],
  live: [39, 39, "running", thisProcess()],
  resumed: [38, 2, "finished", "7.elsewhere"],
  young: [1, 1, "finished", "7.elsewhere"],
} as const;
const KEPT = ["live", "resumed", "young"];

async function stateFolder() {
  const home = new Home({ DARN_HOME: tempFolder() });
  const database = await openSqlite(home.journalFile);
  onTestFinished(database.close);
  const journal = await Journal.open(database);
  const ago = (days: number) => new Date(Date.now() - days * DAY).toISOString();
  for (const [id, [began, spoke, state, process]] of Object.entries(RUNS)) {
    await journal.begin({ id, kind: "fix", folder: "/srv/shop", title: id });
    await journal.append(id, "events", { type: "note", text: "Hm.", at: ago(spoke) });
    await journal.put(id, "commit", "a".repeat(200_000));
    const change = "UPDATE runs SET started_at = ?, state = ?, process = ? WHERE id = ?";
    await database.query(change, ago(began), state, process, id);
    writeFiles(home.runDir(id), { "patch.diff": "" });
  }
  async function left() {
    const ids = ["id FROM runs", "run_id FROM records", "run_id FROM documents"].map(async (source) =>
      (await database.query<object>(`SELECT ${source} ORDER BY 1`)).flatMap(Object.values),
    );
    return [...(await Promise.all(ids)), readdirSync(join(home.dir, "runs"))];
  }
  async function size() {
    await database.query("PRAGMA wal_checkpoint(TRUNCATE)");
    return statSync(home.journalFile).size;
  }
  return { home, darn: darnIn(home.dir, home.dir), left, size };
}

test("`darn prune` deletes the runs that have been idle for that long, and only when told to", async () => {
  const { darn, left, size } = await stateFolder();
  const [all, sizeBefore] = [await left(), await size()];

  for (const flags of [[], ["--older-than", ""], ["--older-than", "-1"], ["--older-than", "1h"]])
    expect((await darn.run(["prune", ...flags])).status).toBe(2);
  const { result } = await darn.json(["prune", "--older-than", "30", "--dry-run"]);
  expect([result, await left()]).toEqual([
    { runs: ["old", "orphaned"], workspaces: [], installations: [], trees: [], problems: [], isDeleted: false },
    all,
  ]);

  expect((await darn.run(["prune", "--older-than", "30"])).stdout).toContain("Deleted 2 runs.");
  expect(await left()).toEqual(Array(4).fill(KEPT));
  expect(await size()).toBeLessThan(sizeBefore);
});

test("the service keeps every run, until it is given `keep-runs-days`", async () => {
  const { home, left } = await stateFolder();
  mkdirSync(home.runDir("pruned-elsewhere"));
  utimesSync(home.runDir("pruned-elsewhere"), 1, 1);
  const all = await left();
  const start = (config: string) => {
    writeFiles(home.dir, { "service.toml": config });
    return serve(["--concurrency", "0"], { env: { DARN_HOME: home.dir } });
  };

  const keeping = await start("keep-days = 1");
  keeping.child.kill("SIGTERM");
  await keeping.ended;
  expect(await left()).toEqual(all);

  expect(await (await start("keep-runs-days = 30")).logged(/removed old runs/)).toMatchObject({ removed: 2 });
  expect(await left()).toEqual(Array(4).fill(KEPT));
});

describe("a workspace that cannot be removed", () => {
  needs("root", "bwrap");

  test("fails no run, and `doctor` and `prune` name it", async () => {
    const darn = darnIn(plainFolder(SWITCH.files));
    const abandoned = (id: string) => join(darn.home, "work", `${id}_${spawnSync("true").pid}.${hostname()}`);
    const [stuck, loose] = [abandoned("stuck"), abandoned("loose")];
    mkdirSync(join(stuck, "mount"), { recursive: true });
    execFileSync("mount", ["-t", "tmpfs", "tmpfs", join(stuck, "mount")]);
    onTestFinished(() => void execFileSync("umount", [join(stuck, "mount")]));

    expect((await darn.json(["fix", "--", "true"])).result.verdict).toBe("not-reproduced");
    expect((await darn.run(["doctor"])).stdout).toContain(`${stuck} cannot be removed`);
    mkdirSync(loose);
    expect((await darn.json(["prune", "--older-than", "1"])).result).toMatchObject({
      workspaces: [loose],
      installations: [],
      trees: [],
      problems: [expect.stringContaining(stuck)],
    });
  });
});

// `darn verify` beside the bare runs that its verdict needs: npm run bench:verify -- [--rounds N] [--sandbox NAME] [FILES…]
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { packageFile } from "../../src/core/package-files.ts";
import { removeTree } from "../../src/workspace/files.ts";
import { BUGGY, CHECK, FIXED, makeProject, SUITE } from "./project.ts";

type Cost = { wall: number; cpu: number };

/** Nobody verifies a project in the second in which all its files were written. */
const SETTLE_MILLISECONDS = 2500;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: "string", default: "5" }, sandbox: { type: "string", default: "auto" } },
});

/** Of all children that have ended, in milliseconds. */
function childrenCpu(): number {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1]?.split(" ") ?? [];
  return 10 * (Number(fields[13]) + Number(fields[14]));
}

function timed(work: () => void): Cost {
  const [start, cpu] = [performance.now(), childrenCpu()];
  work();
  return { wall: performance.now() - start, cpu: childrenCpu() - cpu };
}

function run([program = "", ...args]: readonly string[], cwd: string, status: number, env = {}): string {
  const result = spawnSync(program, args, { cwd, env: { ...process.env, ...env }, encoding: "utf8" });
  if (result.status !== status) throw new Error(`${args.join(" ")} exited with ${result.status}: ${result.stderr}`);
  return result.stdout;
}

async function measure(folder: string, further: number): Promise<Record<string, string | number>[]> {
  const [root, patch] = [join(folder, "project"), join(folder, "fix.diff")];
  makeProject(root, further);
  writeFileSync(join(root, "shop/prices.py"), FIXED);
  writeFileSync(patch, run(["git", "diff"], root, 0));
  await sleep(SETTLE_MILLISECONDS);

  function bareRuns(): void {
    for (const source of [FIXED, BUGGY]) {
      // Python tells an edit by size and whole seconds.
      removeTree(join(root, "shop/__pycache__"));
      writeFileSync(join(root, "shop/prices.py"), source);
      for (const command of [CHECK, SUITE]) run(command, root, source === FIXED ? 0 : 1);
    }
  }
  function verify(home: string): void {
    const options = ["--json", "--patch", patch, "--sandbox", values.sandbox];
    run([process.execPath, packageFile("bin/darn.js"), "verify", ...options, "--", ...CHECK], root, 0, {
      DARN_HOME: home,
    });
  }

  const rounds = Array.from({ length: Number(values.rounds) }, (_, round) => {
    const home = join(folder, `home-${round}`);
    const bare = timed(bareRuns);
    const first = timed(() => verify(home));
    // After an edit, no result of the first run can stand in for a run of tests.
    writeFileSync(join(root, "notes.txt"), `round ${round}\n`);
    return { bare, first, later: timed(() => verify(home)) };
  });
  const median = (figures: number[]): number => figures.sort((a, b) => a - b)[figures.length >> 1] ?? 0;
  return (["first", "later"] as const).map((kind) => {
    const ratio = (key: keyof Cost): string =>
      median(rounds.map((round) => round[kind][key] / round.bare[key])).toFixed(2);
    return {
      "further files": further,
      run: kind,
      "bare, ms": Math.round(median(rounds.map(({ bare }) => bare.wall))),
      "darn, ms": Math.round(median(rounds.map((round) => round[kind].wall))),
      ratio: ratio("wall"),
      "ratio of CPU time": ratio("cpu"),
    };
  });
}

const rows = [];
for (const further of positionals.length > 0 ? positionals.map(Number) : [0, 20_000]) {
  const folder = mkdtempSync(join(tmpdir(), "darn-bench-"));
  rows.push(...(await measure(folder, further).finally(() => removeTree(folder))));
}
console.table(rows);

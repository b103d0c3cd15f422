// `darn verify` beside the bare runs that its verdict needs:
// npm run bench:verify -- [--rounds N] [--sandbox NAME] [--files N]… [--seconds N]…
import { spawnSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { packageFile } from "../../src/core/package-files.ts";
import { removeTree } from "../../src/workspace/files.ts";
import { BUGGY, CHECK, FIXED, makeProject, type ProjectSize, SUITE } from "./project.ts";

/** Nobody verifies a project in the second in which all its files were written. */
const SETTLE_MILLISECONDS = 2500;

const { values } = parseArgs({
  options: {
    rounds: { type: "string", default: "3" },
    sandbox: { type: "string", default: "auto" },
    files: { type: "string", multiple: true, default: ["0", "20000"] },
    seconds: { type: "string", multiple: true, default: ["0", "5"] },
  },
});

function timed(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

function median(figures: readonly number[]): number {
  return figures.toSorted((a, b) => a - b)[figures.length >> 1] ?? 0;
}

function run([program = "", ...args]: readonly string[], cwd: string, status: number, env = {}): string {
  const result = spawnSync(program, args, { cwd, env: { ...process.env, ...env }, encoding: "utf8" });
  if (result.status !== status) throw new Error(`${args.join(" ")} exited with ${result.status}: ${result.stderr}`);
  return result.stdout;
}

async function measure(folder: string, size: ProjectSize): Promise<Record<string, number>> {
  const [root, patch] = [join(folder, "project"), join(folder, "fix.diff")];
  makeProject(root, size);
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
  const ratio = (run: "first" | "later"): number => Number(median(rounds.map((it) => it[run] / it.bare)).toFixed(2));
  return {
    "further files": size.further,
    "tests, s": size.seconds,
    "bare runs, ms": Math.round(median(rounds.map(({ bare }) => bare))),
    "first run, ratio": ratio("first"),
    "later run, ratio": ratio("later"),
  };
}

const rows = [];
for (const seconds of values.seconds.map(Number)) {
  for (const further of values.files.map(Number)) {
    const folder = mkdtempSync(join(tmpdir(), "darn-bench-"));
    rows.push(await measure(folder, { further, seconds }).finally(() => removeTree(folder)));
  }
}
console.table(rows);

// What the workspace and the sandbox cost, beside the plain commands that do the same: npm run bench:sandbox -- FILES…
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { chooseSandbox } from "../../src/sandbox/index.ts";
import { NO_EXCEPTIONS } from "../../src/sandbox/sandbox.ts";
import { removeTree } from "../../src/workspace/files.ts";
import { git, WITHOUT_USER_CONFIG } from "../../src/workspace/git.ts";
import { findProject } from "../../src/workspace/project.ts";
import { createWorkspace } from "../../src/workspace/workspace.ts";

const COMMAND = ["/bin/sh", "-c", "exit 0"];
const STEPS = 21;
const run = promisify(execFile);

async function makeRepository(root: string, files: number): Promise<void> {
  for (let number = 0; number < files; number++) {
    const folder = join(root, `package${Math.floor(number / 25)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `module${number}.py`), `value = ${number}\n`.repeat(200));
  }
  const options = { cwd: root, env: WITHOUT_USER_CONFIG, settings: ["user.name=b", "user.email=b@b", "gc.auto=0"] };
  for (const line of ["init", "add --all", "commit --quiet -mStart", "repack -ad"]) await git(line.split(" "), options);
}

async function measure(folder: string, files: number): Promise<Record<string, number>> {
  const root = join(folder, "project");
  await makeRepository(root, files);
  const samples = new Map<string, number[]>();
  async function timed<Value>(name: string, work: () => Value): Promise<Awaited<Value>> {
    const start = performance.now();
    const value = await work();
    samples.set(name, [...(samples.get(name) ?? []), performance.now() - start]);
    return value;
  }

  const exceptions = NO_EXCEPTIONS;
  const sandbox = await chooseSandbox("auto", exceptions, process.env.PATH, async () => false);
  const given = {
    project: await findProject(root),
    chooseSandbox: async () => sandbox,
    exceptions,
    leftOut: [],
    programs: [],
  };
  const rest = { dir: join(folder, "runs/1"), hostEnvironment: process.env, signal: new AbortController().signal };
  await timed("cp -a", () => run("cp", ["-a", root, join(folder, "plain")]));
  const workspace = await timed("open", () => createWorkspace({ ...given, ...rest }));
  const copy = await timed("new copy", () => workspace.newCopy());
  for (let step = 0; step < STEPS; step++) {
    await timed("bare command", () => run("/bin/sh", COMMAND.slice(1)));
    await timed("sandboxed command", () => copy.run(COMMAND, { timeoutSeconds: 60 }));
    await timed("changes", () => copy.changes());
    await timed("reset", () => copy.reset());
  }
  workspace.close();
  const median = (times: number[]): number => Number(times.sort((a, b) => a - b)[times.length >> 1]?.toFixed(1));
  return { files, ...Object.fromEntries([...samples].map(([name, times]) => [name, median(times)])) };
}

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10, 10_000];
const rows: Record<string, number>[] = [];
for (const files of sizes) {
  const folder = mkdtempSync(join(tmpdir(), "darn-bench-"));
  rows.push(await measure(folder, files).finally(() => removeTree(folder)));
}
console.log("Milliseconds");
console.table(rows);

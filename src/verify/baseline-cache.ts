import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { writeFileSync as writeAtomically } from "atomically";
import type { Command } from "../core/command.ts";
import { tryOr } from "../core/errors.ts";
import { namesIn } from "../core/folder-names.ts";
import { once } from "../core/once.ts";
import type { TestRun } from "../core/test-run.ts";
import { packageFoldersOf } from "../sandbox/installations.ts";
import { digestOfState, statsOf } from "../workspace/files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { isGreen } from "./results.ts";

const FORMAT = 1;
const MAX_ENTRIES = 50;

/**
 * The suite's run on the original code, from an earlier run of darn where nothing that it rests on has changed. Only a
 * green run is kept: a stale pass can blame a patch, which is seen, but a stale failure would excuse one in silence.
 */
export async function cachedBaseline(
  workspace: Workspace,
  suite: Command,
  cacheDir: string,
  runSuite: () => Promise<TestRun>,
): Promise<TestRun> {
  const folder = join(cacheDir, "baselines");
  const setting = keyOfSetting(workspace, suite);
  // To name the files takes a read of each, which is spared where nothing is kept or to be kept.
  const file = once(() => join(folder, `${setting}-${keyOfFiles(workspace)}.json`));
  const mayBeKept = namesIn(folder).some((name) => name.startsWith(setting));
  const kept = mayBeKept && tryOr<TestRun | null>(null, () => JSON.parse(readFileSync(file(), "utf8")));
  if (kept) {
    const logFile = workspace.newLogFile();
    writeFileSync(logFile, kept.execution.output);
    return { ...kept, execution: { ...kept.execution, logFile } };
  }
  const run = await runSuite();
  const names = run.tests.map(({ id, name }) => `${id}\n${name}`).join("\n");
  if (isGreen(run) && workspace.mask(names) === names) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeAtomically(file(), JSON.stringify(run), { fsync: false });
    dropOldest(folder);
  }
  return run;
}

function dropOldest(folder: string): void {
  const age = (file: string): number => statsOf(file)?.mtimeMs ?? 0;
  const files = readdirSync(folder).map((name) => join(folder, name));
  for (const file of files.sort((a, b) => age(b) - age(a)).slice(MAX_ENTRIES)) rmSync(file, { force: true });
}

function keyOfSetting(workspace: Workspace, suite: Command): string {
  const { project, sandbox, exceptions, environment } = workspace;
  const setting = [FORMAT, suite, project.root, project.cwd, sandbox.name, exceptions, environment];
  return createHash("sha256")
    .update(JSON.stringify([setting, workspace.services.list, installedState(workspace)]).replaceAll(workspace.dir, ""))
    .digest("hex");
}

function keyOfFiles({ snapshot, borrowing, project, digestOf }: Workspace): string {
  const hash = createHash("sha256");
  for (const path of [...snapshot.files, ...snapshot.ignoredFiles].sort()) {
    const state = snapshot.inMemory.get(path);
    hash.update(`${path}\0${state ? digestOfState(state) : digestOf(path)}\0`);
  }
  for (const path of borrowing.files) hash.update(`${path}\0${statsOf(join(project.root, path))?.ctimeMs}\0`);
  return hash.digest("hex");
}

/** Installing or removing a package changes the folder that holds it. */
function installedState({ project, inventory, environment, surroundings, dir }: Workspace): string[] {
  const programs = environment.PATH?.split(delimiter) ?? [];
  const toolchains = surroundings.readOnly.filter((path) => !path.startsWith(dir));
  const roots = [...inventory.ignoredFolders.map((folder) => join(project.root, folder)), ...toolchains];
  const packages = [...roots, ...programs.map(dirname)].flatMap(packageFoldersOf);
  const lockFiles = roots.map((root) => join(root, ".package-lock.json"));
  return [...roots, ...programs, ...packages, ...lockFiles].map((path) => `${path} ${statsOf(path)?.mtimeMs}`);
}

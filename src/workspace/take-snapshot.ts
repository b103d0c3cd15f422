import { accessSync, constants, type Stats } from "node:fs";
import { basename, dirname } from "node:path";
import { SetupError } from "../core/errors.ts";
import { clip } from "../core/text.ts";
import { type Bytecode, findBytecode } from "./bytecode.ts";
import { statsOf } from "./files.ts";
import type { Inventory } from "./inventory.ts";
import type { KeptTrees } from "./kept-trees.ts";
import type { Mirror, Plan, PlanEntry } from "./mirror.ts";
import { encodePath } from "./names.ts";
import type { Project } from "./project.ts";
import { Snapshot } from "./snapshot.ts";
import { versionOf } from "./stamps.ts";

const MAX_BYTES = 4 * 2 ** 30;
const PATH_MAX = process.platform === "darwin" ? 1024 : 4096;
/** Room for the folders that a copy lies in, beyond those of the baseline. */
const COPY_PREFIX_BYTES = 64;

/** A snapshot, and the folder that holds it. There is none where the user's files are read in place. */
export type Baseline = { snapshot: Snapshot; mirror: Mirror | null; bytecode: readonly Bytecode[] };

/** Where a baseline goes, and what it is to hold beside the project's files. */
type BaselinePlace = { dir: string; kept: KeptTrees; further: Plan; isWithheld(path: string): boolean };

/** Copies the project to `place`, as far as it is not there from an earlier run. */
export function takeSnapshot(project: Project, inventory: Inventory, place: BaselinePlace | null): Baseline {
  const { root } = project;
  const takenAt = Date.now();
  const sources = readableFiles(root, [...inventory.files, ...inventory.ignoredFiles]);
  // Bytecode holds the values of its source.
  const bytecode = place
    ? findBytecode(root, sources, takenAt).filter(
        (it) => !place.isWithheld(it.source) && isReadable(root, it.path, it.stats),
      )
    : [];
  const mirror = place && copyProject(root, inventory.folders, sources, bytecode, takenAt, place);
  // An editor or a build may remove or replace a file before its turn comes.
  const modeOf = (path: string): number | null => (mirror ? mirror.modeOf(path) : (sources.get(path)?.mode ?? null));
  const isPresent = (path: string): boolean => modeOf(path) !== null;
  const isLink = (path: string): boolean => ((modeOf(path) ?? 0) & constants.S_IFMT) === constants.S_IFLNK;
  // A name that is not UTF-8 cannot be shown or put in a patch, but a test may need the file.
  const unnamed = inventory.files.filter((path) => !path.isWellFormed());
  const snapshot = new Snapshot(project, mirror?.dir ?? root, {
    takenAt,
    files: new Set(inventory.files.filter((path) => isPresent(path) && path.isWellFormed())),
    ignoredFiles: new Set([...inventory.ignoredFiles, ...unnamed].filter(isPresent)),
    folders: new Set(inventory.folders),
    links: new Set([...sources.keys()].filter(isLink)),
  });
  return { snapshot, mirror, bytecode: bytecode.filter(({ path }) => isPresent(path)) };
}

function copyProject(
  root: string,
  folders: readonly string[],
  sources: ReadonlyMap<string, Stats>,
  bytecode: readonly Bytecode[],
  takenAt: number,
  { dir, kept, further }: BaselinePlace,
): Mirror {
  refuseIfTooLarge(root, [...sources.values()]);
  refuseIfTooDeep(root, dir, [...folders, ...sources.keys()]);
  const plan = new Map<string, PlanEntry>();
  for (const folder of [...folders, ...bytecode.map(({ path }) => dirname(path))]) plan.set(folder, { kind: "folder" });
  const addFile = (stats: Stats, path: string): void => {
    const source = `${root}/${path}`;
    plan.set(path, { kind: "live", source, version: versionOf(source, stats, takenAt) });
  };
  sources.forEach(addFile);
  for (const { path, stats } of bytecode) addFile(stats, path);
  for (const [path, entry] of further) plan.set(path, entry);
  const mirror = kept.take("baseline", dir, plan);
  mirror.restore();
  return mirror;
}

function readableFiles(root: string, paths: readonly string[]): Map<string, Stats> {
  const found = new Map<string, Stats>();
  for (const path of paths) {
    const stats = statsOf(`${root}/${path}`);
    if (stats && (stats.isSymbolicLink() || (stats.isFile() && isReadable(root, path, stats)))) found.set(path, stats);
  }
  return found;
}

const USER = process.geteuid?.();

function isReadable(root: string, path: string, { uid, mode }: Stats): boolean {
  if (uid === USER && mode & constants.S_IRUSR) return true;
  try {
    accessSync(encodePath(`${root}/${path}`), constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

function refuseIfTooLarge(root: string, files: readonly Stats[]): void {
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (bytes <= MAX_BYTES) return;
  throw new SetupError(
    `The files in ${root} come to more than 4 GiB, which is too much to copy.`,
    "Run darn in the project's own folder, or move large data into a folder that .gitignore names.",
  );
}

function refuseIfTooDeep(root: string, dir: string, paths: readonly string[]): void {
  const room = PATH_MAX - COPY_PREFIX_BYTES - Buffer.byteLength(dir + basename(root));
  const deep = paths.find((path) => Buffer.byteLength(path) > room);
  if (deep === undefined) return;
  throw new SetupError(
    `${root} holds a path that is too long to be copied: ${clip(deep, 120)}`,
    "Remove that folder, or name it in .gitignore.",
  );
}

import { accessSync, constants, mkdirSync, type Stats } from "node:fs";
import { basename } from "node:path";
import { SetupError } from "../core/errors.ts";
import { clip } from "../core/text.ts";
import { copyIfPresent, statsOf } from "./files.ts";
import type { Inventory } from "./inventory.ts";
import { encodePath } from "./names.ts";
import type { Project } from "./project.ts";
import { Snapshot } from "./snapshot.ts";

const MAX_BYTES = 4 * 2 ** 30;
const PATH_MAX = process.platform === "darwin" ? 1024 : 4096;
/** Room for the folders that a copy lies in, beyond those of the baseline. */
const COPY_PREFIX_BYTES = 64;

/** Copies the project to `dir`. Where that is the project's own root, the user's files are read as they are. */
export function takeSnapshot(project: Project, inventory: Inventory, dir: string): Snapshot {
  const takenAt = Date.now();
  const sources = readableFiles(project.root, [...inventory.files, ...inventory.ignoredFiles]);
  if (dir !== project.root) copyProject(project.root, dir, inventory.folders, sources);
  const isPresent = (path: string): boolean => sources.has(path);
  // A name that is not UTF-8 cannot be shown or put in a patch, but a test may need the file.
  const unnamed = inventory.files.filter((path) => !path.isWellFormed());
  return new Snapshot(project, dir, {
    takenAt,
    files: new Set(inventory.files.filter((path) => isPresent(path) && path.isWellFormed())),
    ignoredFiles: new Set([...inventory.ignoredFiles, ...unnamed].filter(isPresent)),
    folders: new Set(inventory.folders),
    links: new Set([...sources.keys()].filter((path) => sources.get(path)?.isSymbolicLink())),
  });
}

/** Brings `sources` up to date: an editor or a build may remove or replace a file before its turn comes. */
function copyProject(root: string, dir: string, folders: readonly string[], sources: Map<string, Stats>): void {
  refuseIfTooLarge(root, [...sources.values()]);
  refuseIfTooDeep(root, dir, [...folders, ...sources.keys()]);
  mkdirSync(dir);
  for (const folder of folders) mkdirSync(encodePath(`${dir}/${folder}`));
  for (const [path, stats] of sources) {
    const copied = copyIfPresent(`${root}/${path}`, `${dir}/${path}`, stats);
    if (copied) sources.set(path, copied);
    else sources.delete(path);
  }
}

function readableFiles(root: string, paths: readonly string[]): Map<string, Stats> {
  const found = new Map<string, Stats>();
  for (const path of paths) {
    const stats = statsOf(`${root}/${path}`);
    if (stats && (stats.isSymbolicLink() || isReadable(`${root}/${path}`))) found.set(path, stats);
  }
  return found;
}

function isReadable(path: string): boolean {
  try {
    accessSync(encodePath(path), constants.R_OK);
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

import { accessSync, constants, mkdirSync, type Stats } from "node:fs";
import { basename, isAbsolute, join, relative, resolve } from "node:path";
import { SetupError } from "../core/errors.ts";
import type { FileChange, FileState, Patch } from "../core/patch.ts";
import { foldersAbove, isWithin } from "../core/paths.ts";
import { clip } from "../core/text.ts";
import { copyIfPresent, readState, removeTree, statsOf, writeState } from "./files.ts";
import type { Inventory } from "./inventory.ts";
import { encodePath } from "./names.ts";
import type { Project } from "./project.ts";

const MAX_BYTES = 4 * 2 ** 30;
const PATH_MAX = process.platform === "darwin" ? 1024 : 4096;
/** Room for the folders that a copy lies in, beyond those of the baseline. */
const COPY_PREFIX_BYTES = 64;

/**
 * The project as it was when the run began, in a folder that no command can reach. Paths are relative to its root.
 * Where `dir` is the project's own root, nothing is copied and the user's files are read as they are.
 */
export class Snapshot {
  /** The files that a patch can change. */
  readonly files: Set<string>;
  readonly ignoredFiles: ReadonlySet<string>;
  readonly folders: Set<string>;
  readonly links: Set<string>;
  /** Files that came with the report rather than from the user's folder. */
  readonly pasted = new Set<string>();
  /** A file of the user's that last changed before this time is the same here. */
  readonly takenAt = Date.now();
  /** Whether uncommitted work was taken out, to be judged as a patch. */
  isRewound = false;

  constructor(
    private readonly project: Project,
    private readonly inventory: Inventory,
    readonly dir: string,
  ) {
    const sources = readableFiles(project.root, [...inventory.files, ...inventory.ignoredFiles]);
    if (dir !== project.root) copyProject(project.root, dir, inventory.folders, sources);
    const isPresent = (path: string): boolean => sources.has(path);
    // A name that is not UTF-8 cannot be shown or put in a patch, but a test may need the file.
    const unnamed = inventory.files.filter((path) => !path.isWellFormed());
    this.files = new Set(inventory.files.filter((path) => isPresent(path) && path.isWellFormed()));
    this.ignoredFiles = new Set([...inventory.ignoredFiles, ...unnamed].filter(isPresent));
    this.folders = new Set(inventory.folders);
    this.links = new Set([...sources.keys()].filter((path) => sources.get(path)?.isSymbolicLink()));
  }

  read(path: string): FileState | null {
    return this.files.has(path) ? readState(join(this.dir, path)) : null;
  }

  /** Null for a symlink and for a file that is not part of the baseline. */
  text(path: string): string | null {
    const state = this.read(path);
    return state && state.kind !== "symlink" ? state.bytes.toString() : null;
  }

  /** The change that gives `path` these bytes and keeps its mode. */
  change(path: string, bytes: Buffer): FileChange {
    const before = this.read(path);
    return { path, before, after: { kind: before?.kind ?? "file", bytes } };
  }

  /** The baseline file that a command or a trace means by `path`, which is absolute or starts where the user stands. */
  resolve(path: string): string | null {
    const { root, cwd } = this.project;
    const readings = [relative(root, resolve(cwd, path)), ...(isAbsolute(path) ? [] : [join(path)])];
    return readings.find((reading) => this.files.has(reading)) ?? null;
  }

  /** Makes code from the report part of the baseline. */
  addPasted(path: string, bytes: Buffer): void {
    if (this.dir === this.project.root) throw new Error("A project that is read in place cannot take pasted files.");
    writeState(this.dir, path, { kind: "file", bytes });
    this.files.add(path);
    this.pasted.add(path);
    for (const folder of foldersAbove(path)) this.folders.add(folder);
  }

  /** Takes out a patch that the user's files already hold. Call it before any copy is made. */
  rewind(patch: Patch): void {
    if (this.dir === this.project.root) throw new Error("A project that is read in place cannot be rewound.");
    this.isRewound = true;
    for (const { path } of patch.filter(({ after }) => after)) {
      writeState(this.dir, path, null);
      this.files.delete(path);
      this.links.delete(path);
    }
    this.dropEmptied(patch.flatMap(({ path }) => foldersAbove(path)));
    for (const { path, before } of patch) {
      if (!before) continue;
      writeState(this.dir, path, before);
      this.files.add(path);
      if (before.kind === "symlink") this.links.add(path);
      for (const folder of foldersAbove(path)) this.folders.add(folder);
    }
  }

  /** Even an empty folder can be imported as a package. */
  private dropEmptied(folders: readonly string[]): void {
    const { root, cwd } = this.project;
    const contents = [
      ...this.files,
      ...this.ignoredFiles,
      ...this.inventory.ignoredFolders,
      `${relative(root, cwd)}/x`,
    ];
    const inUse = new Set(contents.flatMap(foldersAbove));
    const emptied = [...new Set(folders)].filter((folder) => !inUse.has(folder));
    for (const folder of this.folders) {
      if (!emptied.some((top) => isWithin(top, folder))) continue;
      removeTree(join(this.dir, folder));
      this.folders.delete(folder);
    }
  }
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

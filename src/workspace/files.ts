import * as fs from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import type { FileState } from "../core/patch.ts";

/**
 * Null for a missing file, for one above `mostBytes`, and for anything but a file or a symlink. Never follows a
 * symlink at `path`, even one that a running command puts there meanwhile.
 */
export function readState(path: string, mostBytes = Number.POSITIVE_INFINITY): FileState | null {
  const stats = statsOf(path);
  if (stats?.isSymbolicLink()) return { kind: "symlink", bytes: fs.readlinkSync(path, "buffer") };
  if (!stats?.isFile() || stats.size > mostBytes) return null;
  const file = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK);
  try {
    return { kind: stats.mode & 0o100 ? "executable" : "file", bytes: fs.readFileSync(file) };
  } finally {
    fs.closeSync(file);
  }
}

/** Replaces whatever is at `path` under `root`, without following any symlink on the way. */
export function writeState(root: string, path: string, state: FileState | null): void {
  const target = join(root, path);
  if (isAbsolute(path) || path.split("/").includes("..")) throw new Error(`${path} is outside the project.`);
  makeRealFolder(root, dirname(path));
  removeTree(target);
  if (state?.kind === "symlink") fs.symlinkSync(state.bytes, target);
  else if (state) fs.writeFileSync(target, state.bytes, { mode: state.kind === "executable" ? 0o755 : 0o644 });
}

/** `target` must be new. Keeps the time of last change, which tools such as make go by. */
export function copyEntry(source: string, target: string, stats = fs.lstatSync(source)): void {
  if (stats.isSymbolicLink()) {
    fs.symlinkSync(fs.readlinkSync(source), target);
  } else {
    // Without EXCL, Node truncates the new file. ext4 then writes it out at once, and is ten times as slow to remove it.
    fs.copyFileSync(source, target, fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL);
    fs.utimesSync(target, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  }
}

export function statsOf(path: string): fs.Stats | null {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false }) ?? null;
  } catch {
    // A part of the path is a file or is closed to this user.
    return null;
  }
}

/** Also removes folders that a command made read-only, as Go does with its module cache. */
export function removeTree(path: string): void {
  try {
    fs.rmSync(path, { recursive: true, force: true });
  } catch (error) {
    if (!statsOf(path)) return;
    if (!statsOf(path)?.isDirectory()) throw error;
    fs.chmodSync(path, 0o700);
    for (const name of fs.readdirSync(path)) removeTree(join(path, name));
    fs.rmdirSync(path);
  }
}

/** Keeps the folder itself, which a running command may have mounted. */
export function makeEmptyFolder(path: string): void {
  fs.mkdirSync(path, { recursive: true });
  fs.chmodSync(path, 0o700);
  for (const name of fs.readdirSync(path)) removeTree(join(path, name));
}

function makeRealFolder(root: string, folder: string): void {
  if (folder === ".") return;
  makeRealFolder(root, dirname(folder));
  const path = join(root, folder);
  if (statsOf(path)?.isDirectory()) return;
  removeTree(path);
  fs.mkdirSync(path);
}

import * as fs from "node:fs";
import { dirname, join } from "node:path";
import type { FileState, Patch } from "../core/patch.ts";
import { foldersAbove } from "../core/paths.ts";
import { statsOf } from "../workspace/files.ts";

/** What a patch does not say of a file or a folder. `mode` includes the type. */
type Attributes = Pick<fs.Stats, "mode" | "uid" | "gid">;

/** By path from the project's root, parents first. */
export type TreeAttributes = readonly (readonly [string, Attributes])[];

/** Those of every file and folder that applying `patch` could replace or remove. */
export function attributesBefore(root: string, patch: Patch): TreeAttributes {
  const found = new Map<string, Attributes>();
  const note = (path: string): boolean => {
    const stats = statsOf(join(root, path));
    if (stats) found.set(path, { mode: stats.mode, uid: stats.uid, gid: stats.gid });
    return stats?.isDirectory() ?? false;
  };
  const noteWithFolders = (path: string): void => {
    if (!note(path)) return;
    for (const entry of fs.readdirSync(join(root, path), { withFileTypes: true })) {
      if (entry.isDirectory()) noteWithFolders(`${path}/${entry.name}`);
    }
  };
  for (const { path } of patch) if (foldersAbove(path).every(note)) noteWithFolders(path);
  return [...found];
}

export function kindOf({ mode }: Attributes): FileState["kind"] | "folder" {
  const type = mode & fs.constants.S_IFMT;
  if (type === fs.constants.S_IFDIR) return "folder";
  if (type === fs.constants.S_IFLNK) return "symlink";
  return mode & 0o100 ? "executable" : "file";
}

/** For a file that takes the place of another, which may differ in its executable bit. */
export function keptMode(kind: FileState["kind"], replaced: Attributes): number {
  const mode = replaced.mode & 0o7777;
  if (kindOf(replaced) === kind) return mode;
  return kind === "file" ? mode & ~0o111 : mode | ((mode & 0o444) >> 2);
}

/** For what is brought back. An owner that this user cannot give is no reason to leave it lost. */
export function restoreAttributes(path: string, attributes: Attributes): void {
  try {
    fs.lchownSync(path, attributes.uid, attributes.gid);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPERM") throw error;
  }
  if (kindOf(attributes) !== "symlink") fs.chmodSync(path, attributes.mode & 0o7777);
}

/** What root adds to somebody's project belongs to them. */
export function inheritOwner(path: string): void {
  const folder = statsOf(dirname(path));
  if (folder && process.getuid?.() === 0 && folder.uid !== fs.lstatSync(path).uid) {
    fs.lchownSync(path, folder.uid, folder.gid);
  }
}

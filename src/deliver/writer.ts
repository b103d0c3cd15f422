import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { type FileChange, type FileState, type Patch, sameState } from "../core/patch.ts";
import { foldersAbove, isWithin } from "../core/paths.ts";
import { readState, statsOf } from "../workspace/files.ts";
import type { Project } from "../workspace/project.ts";
import { inheritOwner, keptMode, kindOf, restoreAttributes, type TreeAttributes } from "./attributes.ts";

/**
 * Writes a patch into the user's files. Each file or folder is made whole under a temporary name and put in place by
 * one rename, so that wherever the process dies, a file is either the old one or the new one.
 */
export class Writer {
  /** The file being worked on, for an error to name. */
  current = "";
  private readonly root: string;
  private readonly paths: ReadonlySet<string>;
  private readonly restored: Map<string, TreeAttributes[number][1]>;
  private readonly prefix: string;
  private named = 0;

  /** `key` marks the temporary names. `restored` is how things were, where the patch takes another back. */
  constructor(
    private readonly project: Pick<Project, "root" | "cwd">,
    patch: Patch,
    key: string,
    restored: TreeAttributes = [],
  ) {
    this.root = project.root;
    this.paths = new Set(patch.map(({ path }) => path));
    this.restored = new Map(restored);
    this.prefix = `.darn-${key}-`;
  }

  /** Whether the change has yet to be made, and can be. */
  isDue({ path, before }: FileChange): boolean {
    this.current = path;
    const obstacle = foldersAbove(path).find((folder) => !this.isFolder(folder));
    if (obstacle === undefined) return sameState(readState(join(this.root, path)), before);
    // A file or a symlink may stand where a folder is to be only if the patch removes it.
    return !before && (this.paths.has(obstacle) || !statsOf(join(this.root, obstacle)));
  }

  /** All data is on the disk before the first of the user's files changes. */
  write(changes: Patch): void {
    const staged = changes.flatMap(({ path, before, after }) =>
      after ? [{ path, file: this.stage(path, after, before && statsOf(join(this.root, path))) }] : [],
    );
    for (const { path, before, after } of changes) {
      this.current = path;
      if (before && !after) fs.unlinkSync(join(this.root, path));
    }
    for (const { path, file } of staged) {
      this.current = path;
      for (const folder of foldersAbove(path)) if (!this.isFolder(folder)) this.makeFolder(folder);
      if (this.isFolder(path)) removeEmptyFolders(join(this.root, path));
      fs.renameSync(file, join(this.root, path));
    }
  }

  /** Brings back the folders that there were. Of the others it removes, as git does, those left empty. */
  settleFolders(): void {
    for (const folder of this.foldersAround().sort().reverse()) {
      const [path, was] = [join(this.root, folder), this.restored.get(folder)];
      if ((was && kindOf(was) === "folder") || isWithin(path, this.project.cwd)) continue;
      try {
        fs.rmdirSync(path);
      } catch {
        // It still holds something.
      }
    }
    for (const [path, was] of this.restored) {
      const isMissing = kindOf(was) === "folder" && !statsOf(join(this.root, path));
      if (isMissing && this.isReachable(path)) this.makeFolder(path);
    }
  }

  removeTemporaryFiles(): void {
    for (const folder of ["", ...this.foldersAround()].map((path) => join(this.root, path))) {
      for (const name of fs.readdirSync(folder)) {
        if (name.startsWith(this.prefix)) fs.rmSync(join(folder, name), { recursive: true });
      }
    }
  }

  private stage(path: string, { kind, bytes }: FileState, replaced: fs.Stats | null): string {
    this.current = path;
    const staged = this.temporaryName(this.lastingFolder(path));
    const was = this.restored.get(path);
    // A mode that the user has given the file since is theirs to keep.
    const restored = was && kindOf(was) === kind && (!replaced || kindOf(replaced) !== kind) ? was : null;
    // A file stays private until it has its real mode. For a new one the umask decides.
    const mode = restored || replaced?.isFile() ? 0o600 : kind === "executable" ? 0o777 : 0o666;
    if (kind === "symlink") fs.symlinkSync(bytes, staged);
    else fs.writeFileSync(staged, bytes, { flag: "wx", flush: true, mode });

    if (restored) restoreAttributes(staged, restored);
    else if (!replaced) inheritOwner(staged);
    else {
      fs.lchownSync(staged, replaced.uid, replaced.gid);
      if (replaced.isFile() && kind !== "symlink") fs.chmodSync(staged, keptMode(kind, replaced));
    }
    return staged;
  }

  private makeFolder(path: string): void {
    const staged = this.temporaryName(dirname(path));
    const was = this.restored.get(path);
    fs.mkdirSync(staged);
    if (was && kindOf(was) === "folder") restoreAttributes(staged, was);
    else inheritOwner(staged);
    fs.renameSync(staged, join(this.root, path));
  }

  private temporaryName(folder: string): string {
    return join(this.root, folder, `${this.prefix}${++this.named}`);
  }

  /** The folder nearest to `path` that exists now and that the patch leaves a folder. */
  private lastingFolder(path: string): string {
    const folders = foldersAbove(path);
    const end = folders.findIndex((folder) => this.paths.has(folder) || !this.isFolder(folder));
    return (end === -1 ? folders : folders.slice(0, end)).at(-1) ?? "";
  }

  /** The real folders in which this patch, or its reverse, writes. */
  private foldersAround(): string[] {
    const folders = new Set([...this.paths, ...this.restored.keys()].flatMap(foldersAbove));
    return [...folders].filter((folder) => this.isReachable(folder) && this.isFolder(folder));
  }

  private isReachable(path: string): boolean {
    return foldersAbove(path).every((folder) => this.isFolder(folder));
  }

  private isFolder(path: string): boolean {
    return statsOf(join(this.root, path))?.isDirectory() ?? false;
  }
}

/** Fails if there is a file anywhere under `path`. */
function removeEmptyFolders(path: string): void {
  for (const entry of fs.readdirSync(path, { withFileTypes: true })) {
    if (entry.isDirectory()) removeEmptyFolders(join(path, entry.name));
  }
  fs.rmdirSync(path);
}

import { mkdirSync, renameSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SETUPS } from "../languages/index.ts";
import { isVirtualEnvironment } from "../sandbox/installations.ts";
import type { Copy } from "../workspace/copy.ts";
import { isCache, PACKAGE_FOLDERS } from "../workspace/file-kinds.ts";
import { readableEntries } from "../workspace/inventory.ts";

/** What a command has added to a copy: folders of packages, and other files. */
export type Additions = { folders: string[]; files: string[] };

export function isLeftAs(kind: "packages" | "metadata" | "waste", path: string): boolean {
  return SETUPS.some(({ leaves }) => leaves?.[kind]?.test(path));
}

/** Changes to the project's own files, and to those of `given`, are no part of it. No link is followed. */
export function additionsTo({ dir, workspace }: Copy, given: ReadonlySet<string>): Additions {
  const { snapshot, inventory } = workspace;
  const lent = new Set(inventory.ignoredFolders);
  const found: Additions = { folders: [], files: [] };
  const isKnown = (path: string): boolean =>
    snapshot.files.has(path) || snapshot.ignoredFiles.has(path) || given.has(path) || lent.has(path);
  const isUseless = (path: string): boolean => basename(path) === ".git" || isCache(path) || !path.isWellFormed();
  const enter = (folder: string): void => {
    if (snapshot.folders.has(folder)) walk(folder);
    else if (holdsPackages(dir, folder)) found.folders.push(folder);
    else if (!isLeftAs("waste", folder)) walk(folder);
  };
  const walk = (folder: string): void => {
    for (const entry of readableEntries(join(dir, folder))) {
      const path = join(folder, entry.name);
      if (isKnown(path) || isUseless(path)) continue;
      if (entry.isDirectory()) enter(path);
      else if (entry.isFile() || entry.isSymbolicLink()) found.files.push(path);
    }
  };
  walk(".");
  return found;
}

/** Moves the additions to `tree`. */
export function collect(copy: Copy, given: ReadonlySet<string>, tree: string): Additions {
  const found = additionsTo(copy, given);
  for (const path of [...found.folders, ...found.files]) {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    renameSync(join(copy.dir, path), join(tree, path));
  }
  return found;
}

function holdsPackages(dir: string, path: string): boolean {
  return (
    PACKAGE_FOLDERS.includes(basename(path)) || isVirtualEnvironment(join(dir, path)) || isLeftAs("packages", path)
  );
}

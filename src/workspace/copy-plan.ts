import { existsSync, readlinkSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { isWithin } from "../core/paths.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Bytecode } from "./bytecode.ts";
import { isCache } from "./file-kinds.ts";
import { isVirtualEnvironment, readableEntries } from "./inventory.ts";
import type { Plan, PlanEntry } from "./mirror.ts";
import { decodeName, encodePath } from "./names.ts";
import type { Snapshot } from "./snapshot.ts";

type PlannedPath = [string, PlanEntry];

/** How a sandbox gets the user's ignored folders. */
export type FolderMounts = {
  /** Absolute paths that it mounts or links. */
  borrowed: string[];
  /** What every copy holds for them: a mount point, a link, or their files. */
  entries: PlannedPath[];
};

export function planFolderMounts(
  root: string,
  folders: readonly string[],
  secrets: readonly string[],
  sandbox: Sandbox,
): FolderMounts {
  const mounts: FolderMounts = { borrowed: [], entries: [] };
  const isLeftOut = (path: string): boolean => secrets.includes(path) || isCache(path);
  for (const folder of folders) {
    const source = join(root, folder);
    // A Python environment is large and works read-only, so it is never copied.
    if (!sandbox.borrows && !isVirtualEnvironment(source)) {
      for (const entry of planFolder(root, folder, sandbox, isLeftOut)) mounts.entries.push(entry);
    } else {
      mounts.borrowed.push(source);
      mounts.entries.push([folder, sandbox.keepsPaths ? { kind: "folder" } : { kind: "link", source }]);
    }
  }
  return mounts;
}

/** `gitModel` is the folder whose `.git` every copy gets, if it has one. */
export function planCopy(
  root: string,
  snapshot: Snapshot,
  mounts: FolderMounts,
  sandbox: Sandbox,
  gitModel: string,
  bytecode: readonly Bytecode[],
): Plan {
  const folders = [...snapshot.folders].map((path): PlannedPath => [path, { kind: "folder" }]);
  const files = [...snapshot.files, ...snapshot.ignoredFiles].map((path): PlannedPath => {
    const [state, source] = [snapshot.inMemory.get(path), `${snapshot.dir}/${path}`];
    if (snapshot.links.has(path)) return planLink(root, path, state?.bytes ?? targetOf(source), sandbox);
    return [path, state ? { kind: "write", state } : { kind: "copy", source }];
  });
  const git = existsSync(join(gitModel, ".git")) ? planFolder(gitModel, ".git", sandbox, () => false) : [];
  const compiled = bytecode
    .filter(({ source }) => snapshot.files.has(source))
    .flatMap(({ path, kept }): PlannedPath[] => [
      [dirname(path), { kind: "folder" }],
      [path, { kind: "copy", source: kept }],
    ]);
  return new Map([...folders, ...files, ...compiled, ...mounts.entries, ...git]);
}

function* planFolder(
  root: string,
  folder: string,
  sandbox: Sandbox,
  isLeftOut: (path: string) => boolean,
): Generator<PlannedPath> {
  yield [folder, { kind: "folder" }];
  for (const entry of readableEntries(join(root, folder))) {
    const path = `${folder}/${entry.name}`;
    if (isLeftOut(path)) continue;
    if (entry.isDirectory()) yield* planFolder(root, path, sandbox, isLeftOut);
    else if (entry.isSymbolicLink()) yield planLink(root, path, targetOf(join(root, path)), sandbox);
    else if (entry.isFile()) yield [path, { kind: "live", source: join(root, path) }];
  }
}

/**
 * Where the copy does not take the project's place, an absolute link into the project would lead to the user's files,
 * and a relative one out of it nowhere.
 */
function planLink(root: string, path: string, bytes: Buffer, { keepsPaths }: Sandbox): PlannedPath {
  const target = decodeName(bytes);
  const folder = dirname(join(root, path));
  const reached = resolve(folder, target);
  if (keepsPaths || isAbsolute(target) !== isWithin(root, reached)) return [path, { kind: "link", source: target }];
  return [path, { kind: "link", source: isAbsolute(target) ? relative(folder, reached) || "." : reached }];
}

function targetOf(link: string): Buffer {
  return readlinkSync(encodePath(link), "buffer");
}

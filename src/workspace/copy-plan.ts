import { existsSync, readlinkSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { isWithin } from "../core/paths.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import type { Bytecode } from "./bytecode.ts";
import { isCache } from "./file-kinds.ts";
import { isPythonEnvironment, readableEntries } from "./inventory.ts";
import type { Plan } from "./mirror.ts";
import { decodeName, encodePath } from "./names.ts";
import type { Snapshot } from "./snapshot.ts";

type Entry = Plan extends ReadonlyMap<string, infer Value> ? [string, Value] : never;

/** How a sandbox gets the user's ignored folders. */
export type FolderMounts = {
  /** Absolute paths that it mounts or links. */
  borrowed: string[];
  /** What every copy holds for them: a mount point, a link, or their files. */
  entries: Entry[];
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
    if (!sandbox.borrows && !isPythonEnvironment(source)) {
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
  const folders = [...snapshot.folders].map((path): Entry => [path, { kind: "folder" }]);
  const files = [...snapshot.files, ...snapshot.ignoredFiles].map(
    (path): Entry => [path, { kind: "copy", source: `${snapshot.dir}/${path}` }],
  );
  const links = [...snapshot.links].map((path) => planLink(root, snapshot.dir, path, sandbox));
  const git = existsSync(join(gitModel, ".git")) ? planFolder(gitModel, ".git", sandbox, () => false) : [];
  const compiled = bytecode
    .filter(({ source }) => snapshot.files.has(source))
    .flatMap(({ path, kept }): Entry[] => [
      [dirname(path), { kind: "folder" }],
      [path, { kind: "copy", source: kept }],
    ]);
  return new Map([...folders, ...files, ...compiled, ...links, ...mounts.entries, ...git]);
}

function* planFolder(
  root: string,
  folder: string,
  sandbox: Sandbox,
  isLeftOut: (path: string) => boolean,
): Generator<Entry> {
  yield [folder, { kind: "folder" }];
  for (const entry of readableEntries(join(root, folder))) {
    const path = `${folder}/${entry.name}`;
    if (isLeftOut(path)) continue;
    if (entry.isDirectory()) yield* planFolder(root, path, sandbox, isLeftOut);
    else if (entry.isSymbolicLink()) yield planLink(root, root, path, sandbox);
    else if (entry.isFile()) yield [path, { kind: "live", source: join(root, path) }];
  }
}

/** Where the copy does not take the project's place, an absolute link into the project would lead to the user's files. */
function planLink(root: string, from: string, path: string, { keepsPaths }: Sandbox): Entry {
  const target = decodeName(readlinkSync(encodePath(join(from, path)), "buffer"));
  const leadsBack = !keepsPaths && isAbsolute(target) && isWithin(root, target);
  return [path, { kind: "link", source: leadsBack ? relative(dirname(join(root, path)), target) || "." : target }];
}

import { lstatSync, readlinkSync, realpathSync } from "node:fs";
import { LIMITS } from "../limits.ts";
import { isFolderMount, type Mount } from "../mounts.ts";
import type { Layers } from "../sandbox.ts";
import { SYSTEM_FOLDERS } from "../system.ts";

/** Options that came in bubblewrap 0.8 and 0.11. */
export type Features = { hardened: boolean; overlay: boolean };

/** The operating system, read-only, with its top-level symlinks as they are. */
export function systemArguments(): string[] {
  return SYSTEM_FOLDERS.flatMap((folder) => {
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    if (!stats) return [];
    return stats.isSymbolicLink() ? ["--symlink", readlinkSync(folder), folder] : ["--ro-bind", folder, folder];
  });
}

export function mountArguments(mount: Mount, features: Features): string[] {
  const { at, source = at } = mount;
  switch (mount.kind) {
    case "writable":
    case "placeholder":
      return mount.layers ? layerArguments(mount.layers, source, at) : ["--bind", source, at];
    case "read-only":
      return ["--ro-bind-try", source, at];
    case "lent":
      return ["--overlay-src", realpathSync(source), "--tmp-overlay", at];
    case "hidden":
      return isFolderMount(mount) ? ["--tmpfs", at] : ["--dev-bind", "/dev/null", at];
    case "home":
      return tmpfs(at, LIMITS.homeBytes, features);
  }
}

export function layerArguments({ below, work }: Layers, upper: string, at: string): string[] {
  return [...below.flatMap((folder) => ["--overlay-src", folder]), "--overlay", upper, work, at];
}

export function tmpfs(at: string, bytes: number, { hardened }: Features): string[] {
  return [...(hardened ? ["--size", String(bytes)] : []), "--tmpfs", at];
}

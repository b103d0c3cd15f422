import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { tryOr } from "../core/errors.ts";
import { pathsIn } from "../core/folder-names.ts";

/** macOS's own is as long. A socket's whole path may have 104 bytes, and tools make theirs two levels down. */
const MAX_TMPDIR_BYTES = 50;

const PARENTS = ["/var/tmp", "/tmp"].map((folder) => `${folder}/darn-${process.getuid?.()}`);

/**
 * A folder of this user's whose path is short, has no space and lies outside their home. Files can be moved between it
 * and `near`, if that is given. Null where there is none.
 */
export function makeSpacelessFolder(name: string, near?: string): string | null {
  const isUsable = (parent: string): boolean => {
    if (near && statSync(near).dev !== statSync(dirname(parent)).dev) return false;
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    if (!isOwn(parent)) return false;
    mkdirSync(join(parent, name), { recursive: true });
    return true;
  };
  const parent = PARENTS.find((each) => tryOr(false, () => isUsable(each)));
  return parent ? join(parent, name) : null;
}

/** Wherever such a folder may have been made. */
export function spacelessFolders(name: string): string[] {
  return PARENTS.filter(isOwn).map((parent) => join(parent, name));
}

/** Any user could have made it. */
function isOwn(folder: string): boolean {
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  return stats?.isDirectory() === true && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0;
}

/** A path to the scratch folder that is short enough for sockets. Links to folders that have gone are removed. */
export function shortPathTo(scratch: string): string {
  const links = Buffer.byteLength(scratch) > MAX_TMPDIR_BYTES && makeSpacelessFolder("tmp");
  if (!links) return scratch;
  const link = join(links, createHash("sha256").update(scratch).digest("hex").slice(0, 12));
  if (existsSync(link)) return link;
  for (const old of pathsIn(links)) if (!existsSync(old)) rmSync(old, { force: true });
  symlinkSync(scratch, link);
  return link;
}

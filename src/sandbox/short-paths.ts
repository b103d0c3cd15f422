import { createHash } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { tryOr } from "../core/errors.ts";
import { pathsIn } from "../core/folder-names.ts";

/** macOS's own is as long. A socket's whole path may have 104 bytes, and tools make theirs two levels down. */
const MAX_TMPDIR_BYTES = 50;

const PARENT = `/var/tmp/darn-${process.getuid?.()}`;

/** A folder of this user's whose path is short, has no space and lies outside their home. Null where there is none. */
export function spacelessFolder(name: string, { create = true } = {}): string | null {
  return tryOr(null, () => {
    if (create) mkdirSync(PARENT, { recursive: true, mode: 0o700 });
    // Any user could have made it.
    const stats = lstatSync(PARENT);
    if (!stats.isDirectory() || stats.uid !== process.getuid?.() || stats.mode & 0o077) return null;
    if (create) mkdirSync(join(PARENT, name), { recursive: true });
    return join(PARENT, name);
  });
}

/** A path to the scratch folder that is short enough for sockets. Links to folders that have gone are removed. */
export function shortPathTo(scratch: string): string {
  const links = Buffer.byteLength(scratch) > MAX_TMPDIR_BYTES && spacelessFolder("tmp");
  if (!links) return scratch;
  const link = join(links, createHash("sha256").update(scratch).digest("hex").slice(0, 12));
  if (existsSync(link)) return link;
  for (const old of pathsIn(links)) if (!existsSync(old)) rmSync(old, { force: true });
  symlinkSync(scratch, link);
  return link;
}

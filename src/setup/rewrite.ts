import { isUtf8 } from "node:buffer";
import { chmodSync, readFileSync, readlinkSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Copy } from "../workspace/copy.ts";
import { readableEntries } from "../workspace/inventory.ts";
import { encodePath } from "../workspace/names.ts";
import { withoutCredentials } from "./credentials.ts";
import { placesIn } from "./installation.ts";

const MAX_FILE_BYTES = 2 ** 30;

/**
 * Takes the credentials out of what an installer has made. Where the copy was not at the project's path, it also turns
 * the copy's path into the project's, as if the user had installed there.
 */
export function rewriteInstalled(
  dir: string,
  folders: readonly string[],
  copy: Copy,
  credentials: readonly string[],
): void {
  const { project, sandbox } = copy.workspace;
  if (sandbox.keepsPaths && credentials.length === 0) return;
  const { tree } = placesIn(dir);
  const moved = (text: string): string =>
    folders
      .reduce((rest, folder) => rest.replaceAll(join(copy.dir, folder), () => join(tree, folder)), text)
      .replaceAll(copy.dir, () => project.root);

  function rewriteFile(path: string): void {
    const file = encodePath(path);
    const { size, mode } = statSync(file);
    if (size > MAX_FILE_BYTES) return;
    chmodSync(file, mode | 0o400);
    const original = readFileSync(file);
    const clean = withoutCredentials(original, credentials) ?? original;
    const bytes = clean.includes(copy.dir) && isUtf8(clean) ? Buffer.from(moved(clean.toString())) : clean;
    if (bytes === original) return;
    // It may be read-only, or a hard link.
    chmodSync(encodePath(dirname(path)), 0o755);
    rmSync(file);
    writeFileSync(file, bytes, { mode });
  }

  function rewriteLink(path: string): void {
    const target = readlinkSync(encodePath(path));
    if (moved(target) === target) return;
    rmSync(encodePath(path));
    symlinkSync(moved(target), encodePath(path));
  }

  function walk(folder: string): void {
    for (const entry of readableEntries(folder)) {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) walk(path);
      else if (entry.isFile()) rewriteFile(path);
      else if (entry.isSymbolicLink()) rewriteLink(path);
    }
  }
  walk(dir);
}

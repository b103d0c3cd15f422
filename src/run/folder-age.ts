import { lstat, readdir } from "node:fs/promises";
import { join } from "node:path";

export async function pathsIn(folder: string): Promise<string[]> {
  if (!(await lstat(folder).catch(() => null))?.isDirectory()) return [];
  return (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
}

/** A fetch into a clone changes a file at its top, but not always the folder. */
export async function lastUse(path: string): Promise<number> {
  const changed = (each: string): Promise<number> => lstat(each).then(({ mtimeMs }) => mtimeMs, Date.now);
  return (await Promise.all([path, ...(await pathsIn(path))].map(changed))).reduce((a, b) => Math.max(a, b));
}

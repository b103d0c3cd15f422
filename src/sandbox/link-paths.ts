import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isWithin } from "../core/paths.ts";

/** Where nothing can be mounted: makes those of `paths` that lie under `from` appear at the same places under `to`. */
export function linkPaths(paths: readonly string[], from: string, to: string): void {
  const present = paths.filter((path) => path !== from && isWithin(from, path) && existsSync(path));
  // An outer link shows what lies in it, and nothing may be made through one.
  for (const path of present.sort((a, b) => a.length - b.length)) {
    const link = join(to, relative(from, path));
    if (existsSync(link)) continue;
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(path, link);
  }
}

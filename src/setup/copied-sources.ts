import { basename, dirname, join } from "node:path";
import { groupBy } from "../core/group-by.ts";
import { isWithin } from "../core/paths.ts";
import { languageOf } from "../languages/index.ts";
import { readState } from "../workspace/files.ts";
import { readableEntries } from "../workspace/inventory.ts";
import type { Snapshot } from "../workspace/snapshot.ts";

/** Those of `sources` that lie in a folder from which code was copied to somewhere under `folders`. */
export function copiedSources(folders: readonly string[], snapshot: Snapshot, sources: readonly string[]): string[] {
  const byName = groupBy(
    sources.filter((path) => languageOf(path) !== null && snapshot.sizeOf(path) > 0),
    (path) => basename(path),
  );
  const origins = new Set<string>();
  const walk = (folder: string): void => {
    for (const entry of readableEntries(folder)) {
      const file = join(folder, entry.name);
      if (entry.isDirectory()) walk(file);
      for (const path of entry.isFile() ? (byName.get(entry.name) ?? []) : []) {
        const [own, copy] = [snapshot.read(path), readState(file, snapshot.sizeOf(path))];
        if (own && copy?.bytes.equals(own.bytes)) origins.add(dirname(path));
      }
    }
  };
  for (const folder of folders) walk(folder);
  return sources.filter((path) => [...origins].some((origin) => isWithin(origin, path)));
}

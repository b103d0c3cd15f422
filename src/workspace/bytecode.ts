import type { Stats } from "node:fs";
import { dirname, join } from "node:path";
import { unique } from "../core/text.ts";
import { allFacts } from "../languages/index.ts";
import { statsOf } from "./files.ts";
import { readableEntries } from "./inventory.ts";

/** Python tells an edit by size and whole seconds, so a patch must not come in the second of the user's last edit. */
const SETTLED_MILLISECONDS = 2000;

/** A file that Python compiled from `source`. Both are relative to the project's root. */
export type Bytecode = { path: string; source: string; stats: Stats };

/** What Python has compiled from `sources` for the user. Without it, every command would compile a large project anew. */
export function findBytecode(root: string, sources: ReadonlyMap<string, Stats>, now: number): Bytecode[] {
  const isCurrent = (compiled: Stats, source: Stats | undefined): boolean =>
    source !== undefined && source.mtimeMs < now - SETTLED_MILLISECONDS && source.ctimeMs <= compiled.ctimeMs;
  const kinds = allFacts(({ toolchain }) => toolchain?.bytecode);
  const places = kinds.flatMap((kind) =>
    unique([...sources.keys()].filter((path) => path.endsWith(kind.extension)).map(dirname)).map((folder) => ({
      kind,
      folder,
    })),
  );
  return places.flatMap(({ kind, folder }) => {
    const cache = join(folder, kind.folder);
    if (!statsOf(join(root, cache))?.isDirectory()) return [];
    return readableEntries(join(root, cache)).flatMap((entry) => {
      const stem = kind.file.exec(entry.name)?.[1];
      const [path, source] = [join(cache, entry.name), join(folder, `${stem}${kind.extension}`)];
      const stats = stem && entry.isFile() ? statsOf(join(root, path)) : null;
      return stats && isCurrent(stats, sources.get(source)) ? { path, source, stats } : [];
    });
  });
}

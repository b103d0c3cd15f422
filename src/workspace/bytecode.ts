import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { unique } from "../core/text.ts";
import { allFacts } from "../languages/index.ts";
import { copyEntry, statsOf } from "./files.ts";
import { readableEntries } from "./inventory.ts";
import type { Snapshot } from "./snapshot.ts";

/** Python tells an edit by size and whole seconds, so a patch must not come in the second of the user's last edit. */
const SETTLED_MILLISECONDS = 2000;

/** A file that Python compiled from `source`. Both are relative to the project's root; `kept` is darn's copy. */
export type Bytecode = { path: string; source: string; kept: string };

/** Keeps what Python has compiled for the user. Without it, every command would compile a large project anew. */
export function keepBytecode(root: string, snapshot: Snapshot, dir: string): Bytecode[] {
  const isSettled = (source: string): boolean =>
    snapshot.files.has(source) &&
    (statsOf(join(snapshot.dir, source))?.mtimeMs ?? Infinity) < snapshot.takenAt - SETTLED_MILLISECONDS;
  const kinds = allFacts(({ toolchain }) => toolchain?.bytecode);
  const places = kinds.flatMap((kind) =>
    unique([...snapshot.files].filter((path) => path.endsWith(kind.extension)).map(dirname)).map((folder) => ({
      kind,
      folder,
    })),
  );
  return places.flatMap(({ kind, folder }) => {
    const cache = join(folder, kind.folder);
    if (!statsOf(join(root, cache))?.isDirectory()) return [];
    mkdirSync(join(dir, cache), { recursive: true });
    return readableEntries(join(root, cache)).flatMap((entry) => {
      const stem = kind.file.exec(entry.name)?.[1];
      const [path, source] = [join(cache, entry.name), join(folder, `${stem}${kind.extension}`)];
      if (!stem || !entry.isFile() || !isSettled(source)) return [];
      try {
        copyEntry(join(root, path), join(dir, path));
        return { path, source, kept: join(dir, path) };
      } catch {
        // Python compiles what it does not find.
        return [];
      }
    });
  });
}

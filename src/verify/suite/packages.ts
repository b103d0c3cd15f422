import { extname, join } from "node:path";
import { foldersAbove } from "../../core/paths.ts";
import { escapeRegExp } from "../../core/text.ts";
import { ECOSYSTEMS, languageOf } from "../../languages/index.ts";
import type { Snapshot } from "../../workspace/snapshot.ts";

/** Each kind of manifest, and where it names its own package. */
const MANIFESTS = ECOSYSTEMS.flatMap(({ packageNames }) => Object.entries(packageNames));

/** The folder of the nearest manifest above a file, or `.`. */
export function packageOf({ files }: Snapshot, path: string): string {
  const isPackage = (folder: string): boolean => MANIFESTS.some(([name]) => files.has(`${folder}/${name}`));
  return foldersAbove(path).findLast(isPackage) ?? ".";
}

/** Equal for languages that share their manifests, and so their suites. */
export function familyOf(path: string): string {
  const language = languageOf(path);
  return language?.manifests[0] ?? language?.name ?? extname(path);
}

/** Equal for the files of one package and language, which one suite is likely to run. */
export function testGroupOf(snapshot: Snapshot, path: string): string {
  return `${packageOf(snapshot, path)}\0${familyOf(path)}`;
}

/** The packages of `changed`, and those of `candidates` that depend on one of them, directly or not. */
export function withDependents(
  snapshot: Snapshot,
  changed: readonly string[],
  candidates: readonly string[],
): Set<string> {
  const reached = new Set(changed);
  for (const folder of reached) {
    for (const [manifest, naming] of MANIFESTS) {
      const name = naming.exec(snapshot.text(join(folder, manifest)) ?? "")?.[1];
      if (!name) continue;
      const mention = new RegExp(`(?<![\\w./@-])${escapeRegExp(name)}(?![\\w/-])`);
      for (const other of candidates) if (mention.test(snapshot.text(join(other, manifest)) ?? "")) reached.add(other);
    }
  }
  return reached;
}

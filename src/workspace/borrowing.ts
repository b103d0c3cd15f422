import type { Stats } from "node:fs";
import { basename, join } from "node:path";
import { groupBy } from "../core/group-by.ts";
import { foldersAbove, isWithin } from "../core/paths.ts";
import { languageOf } from "../languages/index.ts";
import { isVirtualEnvironment } from "../sandbox/installations.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { isCache } from "./file-kinds.ts";
import { statsOf } from "./files.ts";
import { textOf } from "./find-secrets.ts";
import { type Inventory, isInstalled, readableEntries } from "./inventory.ts";
import { holdsSecrets } from "./secret-files.ts";

const MIB = 2 ** 20;
/** Ignored files are data from this size on, or from this number on. Less is copied, and so can be written to. */
const DATA = { bytes: 8 * MIB, files: 1000 };
/** A build or a test may write such a file anew, so it is data only when it is huge. */
const OUTPUT = /\.(?:log|db|sqlite3?|duckdb|[ao]|so|dylib|node|[jw]ar|wasm|map|tsbuildinfo)$/i;
const HUGE_BYTES = 256 * MIB;
/** What is committed only so that a folder for data exists, and says what belongs there. */
const PLACEHOLDER = /^(?:\.(?:git)?keep|\.gitignore|\.gitattributes|\.empty|\.placeholder|README(?:\.\w+)?|.+\.dvc)$/i;

/** Each mount slows every command, and bubblewrap takes no more than 9,000 arguments. */
const MOUNTS = { fewFolders: 50, folders: 1000, files: 200, secretsOfAFolder: 500 };
/** To copy such a folder once costs less than to mount it for each command. */
const SMALL_FOLDER = { entries: 32, bytes: MIB / 4 };
/** A build often begins by removing its folder, which it could not do to a mount point. */
const PACKAGE_BUILD = { name: /^(dist|build|out|lib|es|esm|cjs|types)$/, limit: { entries: 5000, bytes: 64 * MIB } };

/** How a copy gets what git ignores. Paths are relative to the project's root. */
export type Borrowing = {
  /** These appear in a copy without being copied. A file is read-only, and so is a folder that cannot be lent. */
  folders: string[];
  files: Set<string>;
  /** The secrets in `folders`, each of which a mount must cover. */
  hidden: string[];
  /** The entries of the other ignored folders, parents first. */
  copied: Map<string, Stats>;
  /** A time before those were looked at. */
  seenAt: number;
};

export const NOTHING_BORROWED: Borrowing = { folders: [], files: new Set(), hidden: [], copied: new Map(), seenAt: 0 };

/** Counts a folder that holds ignored data, and of the project only placeholders, as an ignored folder. */
export function withDataFolders(root: string, inventory: Inventory, opened: readonly string[]): Inventory {
  const { files, folders, ignoredFiles, ignoredFolders } = inventory;
  const held = new Map<string, { bytes: number; files: number }>();
  for (const path of ignoredFiles) {
    const size = statsOf(`${root}/${path}`)?.size ?? 0;
    for (const folder of foldersAbove(path)) {
      const { bytes, files } = held.get(folder) ?? { bytes: 0, files: 0 };
      held.set(folder, { bytes: bytes + size, files: files + 1 });
    }
  }
  const data = new Set(
    [...held].flatMap(([path, it]) => (it.bytes >= DATA.bytes || it.files >= DATA.files ? path : [])),
  );
  if (data.size === 0) return inventory;
  const ofProject = [
    ...files.filter((path) => !PLACEHOLDER.test(basename(path))),
    ...inventory.nestedRepositories.map((path) => `${path}/.git`),
    // Packages and builds are looked for among the ignored folders.
    ...ignoredFolders.filter((path) => isInstalled(join(root, path))),
  ];
  for (const folder of ofProject.flatMap(foldersAbove)) data.delete(folder);
  const isOutside = (path: string): boolean => !foldersAbove(path).some((folder) => data.has(folder));
  // A mounted folder can hold no stand-ins, so what is kept from models is kept from all commands.
  const isWithheld = (path: string): boolean =>
    holdsSecrets(path, (file) => textOf(root, file)) && !opened.some((each) => isWithin(each, join(root, path)));
  return {
    ...inventory,
    secrets: [...inventory.secrets, ...ignoredFiles.filter((path) => !isOutside(path) && isWithheld(path))],
    files: files.filter(isOutside),
    ignoredFiles: ignoredFiles.filter(isOutside),
    folders: folders.filter((path) => isOutside(path) && !data.has(path)),
    ignoredFolders: [...ignoredFolders, ...data].filter(isOutside),
  };
}

/** `secrets` are those inside the ignored folders. */
export function planBorrowing(
  root: string,
  inventory: Record<"ignoredFolders" | "ignoredFiles", readonly string[]>,
  secrets: readonly string[],
  sandbox: Sandbox,
): Borrowing {
  const seenAt = Date.now();
  const withheld = new Set(secrets);
  const entriesIn = (folder: string): Generator<Entry> => walk(root, folder, withheld);
  const { ignoredFolders } = inventory;
  const isIgnored = new Set(ignoredFolders);
  // Nothing can be mounted on a link, and what it leads to is judged by itself.
  const secretsIn = groupBy(
    secrets.filter((path) => !statsOf(`${root}/${path}`)?.isSymbolicLink()),
    (path) => foldersAbove(path).find((folder) => isIgnored.has(folder)) ?? "",
  );
  // Nothing would keep an unconfined command from writing through a link.
  const isConfined = sandbox.name !== "none";
  const isWorthMounting = (folder: string): boolean => {
    // A Python environment is large and works read-only, so it is never copied.
    if (isVirtualEnvironment(join(root, folder))) return true;
    if ((secretsIn.get(folder)?.length ?? 0) > MOUNTS.secretsOfAFolder) return false;
    if (isPackageBuild(root, folder) && isSmall(entriesIn(folder), PACKAGE_BUILD.limit)) return false;
    if (sandbox.borrows) return ignoredFolders.length <= MOUNTS.fewFolders || !isSmall(entriesIn(folder));
    return isConfined && !isInstalled(join(root, folder)) && holdsOnlyData(entriesIn(folder));
  };
  const folders = new Set(
    ignoredFolders
      .filter(isWorthMounting)
      .sort((a, b) => foldersAbove(a).length - foldersAbove(b).length)
      .slice(0, MOUNTS.folders),
  );
  const copied = new Map(ignoredFolders.flatMap((folder) => (folders.has(folder) ? [] : [...entriesIn(folder)])));

  const loose = inventory.ignoredFiles.flatMap((path): Entry[] => {
    const stats = statsOf(`${root}/${path}`);
    return stats ? [[path, stats]] : [];
  });
  const files = (isConfined ? [...loose, ...copied] : [])
    .filter((entry) => isLargeData(entry) && !foldersAbove(entry[0]).some((it) => isInstalled(join(root, it))))
    .sort(([, a], [, b]) => b.size - a.size)
    .slice(0, MOUNTS.files)
    .map(([path]) => path);
  for (const path of files) copied.delete(path);
  const hidden = [...folders].flatMap((folder) => secretsIn.get(folder) ?? []);
  return { folders: [...folders], files: new Set(files), hidden, copied, seenAt };
}

type Entry = [path: string, stats: Stats];

function* walk(root: string, path: string, withheld: ReadonlySet<string>): Generator<Entry> {
  const stats = withheld.has(path) || isCache(path) ? null : statsOf(`${root}/${path}`);
  if (stats?.isDirectory() || stats?.isFile() || stats?.isSymbolicLink()) yield [path, stats];
  if (!stats?.isDirectory()) return;
  for (const { name } of readableEntries(`${root}/${path}`)) yield* walk(root, `${path}/${name}`, withheld);
}

function isPackageBuild(root: string, folder: string): boolean {
  return PACKAGE_BUILD.name.test(basename(folder)) && statsOf(join(root, folder, "../package.json")) !== null;
}

function isSmall(entries: Iterable<Entry>, limit = SMALL_FOLDER): boolean {
  const seen = { entries: 0, bytes: 0 };
  for (const [, stats] of entries) {
    if (stats.isFile()) seen.bytes += stats.size;
    if (++seen.entries > limit.entries || seen.bytes > limit.bytes) return false;
  }
  return true;
}

/** A folder that holds anything which a build makes must stay writable. */
function holdsOnlyData(entries: Iterable<Entry>): boolean {
  let bytes = 0;
  for (const entry of entries) {
    if (!entry[1].isFile()) continue;
    if (mayBeOutput(entry)) return false;
    bytes += entry[1].size;
  }
  return bytes >= HUGE_BYTES;
}

function isLargeData(entry: Entry): boolean {
  const [path, stats] = entry;
  return stats.isFile() && path.isWellFormed() && stats.size >= (mayBeOutput(entry) ? HUGE_BYTES : DATA.bytes);
}

function mayBeOutput([path, { mode }]: Entry): boolean {
  return OUTPUT.test(path) || languageOf(path) !== null || ((mode & 0o100) !== 0 && !basename(path).includes("."));
}

import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { tryOr } from "../core/errors.ts";
import { pathsIn } from "../core/folder-names.ts";
import { discardTree, statsOf } from "./files.ts";
import { Mirror, type MirrorRecord, type Plan } from "./mirror.ts";
import { hasChangeTimes } from "./stamps.ts";

/** A smaller tree is made anew in a few milliseconds. */
export const MANY_ENTRIES = 1000;
const LIMITS = { bytes: 4 * 2 ** 30, trees: 12, ofOneKind: 3 };
const BLOCK_BYTES = 4096;
const FORMAT = 1;
const RECORDS = "records.json";

type TreeKind = "baseline" | "copy";
type KeptRecords = { format: number; boot: string; records: MirrorRecord[] };

/**
 * The baselines and copies of a large project, which wait in the cache for its next run. A run takes one by renaming it
 * into its own folder, so no two runs share one, and a run that is killed gives nothing back. Nothing in a tree is
 * trusted: its mirror compares every file with its record, and every record with the plan.
 */
export class KeptTrees {
  private readonly shelf: string | null;
  private readonly key: string;
  /** What the folder of each taken tree holds, which need not be written again if the tree is as it was. */
  private readonly taken = new Map<Mirror, { folder: string; records: readonly MirrorRecord[] }>();

  constructor(
    cacheDir: string | undefined,
    root: string,
    private readonly workDir: string,
  ) {
    this.shelf = cacheDir && hasChangeTimes(workDir) ? shelfIn(cacheDir) : null;
    this.key = createHash("sha256").update(root).digest("hex").slice(0, 24);
  }

  /** A mirror at `dir`, which is a new path. It is still to be restored. */
  take(kind: TreeKind, dir: string, plan: Plan): Mirror {
    const folder = join(this.workDir, `kept-${randomUUID()}`);
    const isTaken = plan.size >= MANY_ENTRIES && this.waiting(kind).some((path) => tryToMove(path, folder));
    mkdirSync(dirname(dir), { recursive: true });
    const records = isTaken && tryToMove(join(folder, "tree"), dir) ? recordsIn(folder) : [];
    const mirror = new Mirror(dir, plan, records);
    this.taken.set(mirror, { folder, records });
    return mirror;
  }

  /** No command may be able to write to it any more. If it cannot be kept, the next run makes another. */
  giveBack(kind: TreeKind, mirror: Mirror): void {
    const { shelf } = this;
    const taken = this.taken.get(mirror);
    if (!shelf || !taken || mirror.plan.size < MANY_ENTRIES || this.waiting(kind).length >= LIMITS.ofOneKind) return;
    this.taken.delete(mirror);
    tryOr(undefined, () => {
      if (kind === "copy") mirror.removeDifferences();
      const { records } = mirror;
      const bytes = records.reduce((sum, [, , , size]) => sum + Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES, 0);
      if (bytes > LIMITS.bytes) return;
      mkdirSync(taken.folder, { recursive: true, mode: 0o700 });
      const isAsTaken = records.length === taken.records.length && records.every((it, at) => it === taken.records[at]);
      const kept: KeptRecords = { format: FORMAT, boot: thisBoot(), records };
      if (!isAsTaken) writeFileSync(join(taken.folder, RECORDS), JSON.stringify(kept));
      renameSync(mirror.dir, join(taken.folder, "tree"));
      mkdirSync(shelf, { recursive: true, mode: 0o700 });
      renameSync(taken.folder, join(shelf, `${this.key}-${kind}-${randomUUID()}-${bytes}`));
      for (const path of surplusOn(shelf)) tryToMove(path, join(this.workDir, basename(path)));
    });
  }

  private waiting(kind: TreeKind): string[] {
    return this.shelf ? treesOn(this.shelf).filter((path) => basename(path).startsWith(`${this.key}-${kind}-`)) : [];
  }
}

/** Removes the trees of all projects, and gives their paths. */
export function pruneKeptTrees(cacheDir: string, isDryRun: boolean): string[] {
  return treesOn(shelfIn(cacheDir)).filter((path) => {
    // It is renamed first, so that no run takes it while it is being removed.
    const aside = join(dirname(path), `old-${randomUUID()}`);
    return isDryRun || (tryToMove(path, aside) && discardTree(aside) === null);
  });
}

function shelfIn(cacheDir: string): string {
  return join(cacheDir, "trees");
}

function treesOn(shelf: string): string[] {
  const paths = pathsIn(shelf);
  const used = new Map(paths.map((path) => [path, statsOf(path)?.mtimeMs ?? 0]));
  return paths.sort((a, b) => (used.get(b) ?? 0) - (used.get(a) ?? 0));
}

function surplusOn(shelf: string): string[] {
  let bytes = 0;
  return treesOn(shelf).filter((path, index) => {
    bytes += Number(path.slice(path.lastIndexOf("-") + 1)) || 0;
    return index >= LIMITS.trees || bytes > LIMITS.bytes;
  });
}

/** After a power cut, a file can have its stamp without its bytes. */
function recordsIn(folder: string): MirrorRecord[] {
  return tryOr([], () => {
    const { format, boot, records }: KeptRecords = JSON.parse(readFileSync(join(folder, RECORDS), "utf8"));
    return format === FORMAT && boot === thisBoot() && records.every(Array.isArray) ? records : [];
  });
}

function thisBoot(): string {
  return tryOr("", () => readFileSync("/proc/sys/kernel/random/boot_id", "utf8"));
}

/** False where another run was quicker. */
function tryToMove(from: string, to: string): boolean {
  return tryOr(false, () => {
    renameSync(from, to);
    return true;
  });
}

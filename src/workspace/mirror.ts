import { chmodSync, lstatSync, mkdirSync, symlinkSync } from "node:fs";
import type { FileState } from "../core/patch.ts";
import { copyEntry, copyIfPresent, digestOfFile, removeTree, statsOf, writeState } from "./files.ts";
import { readableEntries } from "./inventory.ts";
import { encodePath } from "./names.ts";
import { stampOf } from "./stamps.ts";

/** A `live` source is the user's own, and may go away. Only a file with a `version` can serve a later run. */
export type PlanEntry =
  | { kind: "folder" }
  | { kind: "link"; source: string }
  | { kind: "copy" | "live"; source: string; version?: string | undefined }
  | { kind: "write"; state: FileState };

/** Where each entry of a mirror comes from, parents first. */
export type Plan = ReadonlyMap<string, PlanEntry>;

/** An entry as a mirror made it: what from, and its own stamp and size, and its digest if that was ever asked for. */
export type MirrorRecord = [path: string, origin: string | null, stamp: string, bytes: number, digest?: string];

/** The files that commands in a copy see. */
export type CopyTree = {
  readonly dir: string;
  /** Takes back all that was written. */
  restore(): void;
  write(path: string, state: FileState | null): void;
  /** Every file that may differ from the baseline: new, touched or gone. New folders that `skips` names are not entered. */
  differences(skips: (folder: string) => boolean): string[] | Promise<string[]>;
};

/**
 * A folder that can be brought back to its plan at the cost of one stat per file. A file counts as touched when its
 * inode change time has moved, which no command can set back.
 */
export class Mirror implements CopyTree {
  private readonly made = new Map<string, MirrorRecord>();

  /** `earlier` tells what an earlier run left in `dir`. All else there is a stray. */
  constructor(
    readonly dir: string,
    readonly plan: Plan,
    earlier: readonly MirrorRecord[] = [],
  ) {
    for (const record of earlier) {
      const [path, origin] = record;
      const entry = plan.get(path);
      if (entry && origin !== null && origin === originOf(entry)) this.made.set(path, record);
    }
  }

  get records(): MirrorRecord[] {
    return [...this.made.values()];
  }

  /** The mode with which an entry was made, or null if its source was gone. */
  modeOf(path: string): number | null {
    const [, , stamp] = this.made.get(path) ?? [];
    return stamp === undefined ? null : Number.parseInt(stamp, 10);
  }

  /** Names an entry by its kind and bytes. It is read once, and not again in a later run. */
  digestOf(path: string): string {
    const record = this.made.get(path);
    if (!record) return "";
    const [, origin, stamp, bytes, digest = digestOfFile(`${this.dir}/${path}`)] = record;
    if (!record[4]) this.made.set(path, [path, origin, stamp, bytes, digest]);
    return digest;
  }

  restore(): void {
    this.removeDifferences();
    for (const [path, entry] of this.plan) {
      if (this.made.has(path) || !createEntry(this.dir, path, entry)) continue;
      const stats = lstatSync(encodePath(`${this.dir}/${path}`));
      this.made.set(path, [path, originOf(entry), stampOf(stats), stats.size]);
    }
  }

  /** Leaves only what is still as the plan has it. */
  removeDifferences(): void {
    if (!statsOf(this.dir)?.isDirectory()) removeTree(this.dir);
    mkdirSync(this.dir, { recursive: true });
    chmodSync(this.dir, 0o755);
    for (const path of this.differences(() => true)) {
      removeTree(`${this.dir}/${path}`);
      this.made.delete(path);
    }
  }

  write(path: string, state: FileState | null): void {
    // Within one tick of the clock, a new file can get the inode and the times of the one that it replaces.
    if (this.made.has(path)) this.made.set(path, [path, null, "", 0]);
    writeState(this.dir, path, state);
  }

  differences(skips: (folder: string) => boolean): string[] {
    const strays: string[] = [];
    const intact = new Set<MirrorRecord>();
    const walk = (prefix: string): void => {
      for (const entry of readableEntries(`${this.dir}/${prefix}`)) {
        const path = prefix + entry.name;
        const record = this.made.get(path);
        const stats = record && statsOf(`${this.dir}/${path}`);
        const isIntact = record && stats && record[2] === stampOf(stats);
        if (isIntact) intact.add(record);
        else if (!record) strays.push(path);
        if (entry.isDirectory() && (isIntact || !skips(path))) walk(`${path}/`);
      }
    };
    walk("");
    const touched = intact.size === this.made.size ? [] : this.records.filter((record) => !intact.has(record));
    return [...strays, ...touched.map(([path]) => path)];
  }
}

/** False if its source is gone. */
export function createEntry(dir: string, path: string, entry: PlanEntry): boolean {
  const target = `${dir}/${path}`;
  if (entry.kind === "live") return copyIfPresent(entry.source, target) !== null;
  if (entry.kind === "folder") mkdirSync(encodePath(target), { recursive: true });
  else if (entry.kind === "link") symlinkSync(encodePath(entry.source), encodePath(target));
  else if (entry.kind === "write") writeState(dir, path, entry.state);
  else copyEntry(entry.source, target);
  return true;
}

/** Entries with one origin are the same, in whichever run they are planned. */
function originOf(entry: PlanEntry): string | null {
  if (entry.kind === "folder") return "folder";
  if (entry.kind === "link") return `link to ${entry.source}`;
  return entry.kind === "write" ? null : (entry.version ?? null);
}

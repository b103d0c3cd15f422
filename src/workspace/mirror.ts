import { chmodSync, lstatSync, mkdirSync, type Stats, symlinkSync } from "node:fs";
import type { FileState } from "../core/patch.ts";
import { copyEntry, copyIfPresent, removeTree, statsOf, writeState } from "./files.ts";
import { readableEntries } from "./inventory.ts";
import { encodePath } from "./names.ts";

/** A `live` source is the user's own, and may go away. */
export type PlanEntry =
  { kind: "folder" } | { kind: "copy" | "live" | "link"; source: string } | { kind: "write"; state: FileState };

/** Where each entry of a mirror comes from, parents first. */
export type Plan = ReadonlyMap<string, PlanEntry>;

type Signature = Pick<Stats, "mode" | "ino" | "size" | "mtimeMs" | "ctimeMs">;

/**
 * A folder that can be brought back to its plan at the cost of one stat per file. A file counts as touched when its
 * inode change time has moved, which no command can set back.
 */
export class Mirror {
  private readonly signatures = new Map<string, Signature>();

  constructor(
    readonly dir: string,
    private readonly plan: Plan,
  ) {}

  restore(): void {
    mkdirSync(this.dir, { recursive: true });
    chmodSync(this.dir, 0o755);
    const { strays, touched } = this.compareToPlan(() => false);
    for (const path of [...strays, ...touched]) {
      removeTree(`${this.dir}/${path}`);
      this.signatures.delete(path);
    }
    for (const [path, entry] of this.plan) {
      if (this.signatures.has(path)) continue;
      const target = `${this.dir}/${path}`;
      if (entry.kind === "folder") mkdirSync(encodePath(target), { recursive: true });
      else if (entry.kind === "link") symlinkSync(encodePath(entry.source), encodePath(target));
      else if (entry.kind === "write") writeState(this.dir, path, entry.state);
      else if (entry.kind === "copy") copyEntry(entry.source, target);
      else if (!copyIfPresent(entry.source, target)) continue;
      this.signatures.set(path, signatureOf(lstatSync(encodePath(target))));
    }
  }

  /** Every file that may differ from the plan: new, touched or gone. New folders that `skips` names are not entered. */
  differences(skips: (folder: string) => boolean): string[] {
    const { strays, touched } = this.compareToPlan((folder) => !skips(folder));
    return [...strays, ...touched];
  }

  private compareToPlan(entersStray: (folder: string) => boolean): { strays: string[]; touched: string[] } {
    const strays: string[] = [];
    const intact = new Set<string>();
    const walk = (prefix: string): void => {
      for (const entry of readableEntries(`${this.dir}/${prefix}`)) {
        const path = prefix + entry.name;
        const planned = this.signatures.get(path);
        if (planned === undefined) strays.push(path);
        else if (isUntouched(planned, statsOf(`${this.dir}/${path}`))) intact.add(path);
        if (entry.isDirectory() && (intact.has(path) || entersStray(path))) walk(`${path}/`);
      }
    };
    walk("");
    return { strays, touched: [...this.signatures.keys()].filter((path) => !intact.has(path)) };
  }
}

function signatureOf({ mode, ino, size, mtimeMs, ctimeMs }: Stats): Signature {
  return { mode, ino, size, mtimeMs, ctimeMs };
}

function isUntouched(was: Signature, now: Stats | null): boolean {
  if (now?.mode !== was.mode) return false;
  const isSameFile = now.ino === was.ino && now.size === was.size;
  return now.isDirectory() || (isSameFile && now.mtimeMs === was.mtimeMs && now.ctimeMs === was.ctimeMs);
}

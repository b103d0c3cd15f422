import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryOr } from "../core/errors.ts";
import { namesIn, pathsIn } from "../core/folder-names.ts";
import { hasEnded, isOfThisMachine, thisProcess } from "../core/process-name.ts";
import { discardTree, statsOf } from "../workspace/files.ts";
import { digestOf } from "./fingerprint.ts";
import type { Installation } from "./installation.ts";

/** Written last, so an installation without it is under way or was killed. */
const RECORD = "installation.json";
/** Holds a file for each run that uses the installation. */
const USERS = "users";
const KEPT_FOR_A_PROJECT = 3;
const POLL_MILLISECONDS = 250;

/** One project's installations, each in a folder `KEY_ID_PROCESS`. None is moved, or changed once it is whole. */
export class InstallationCache {
  private readonly dir: string;

  /** What is found or made is safe from removal until `closed`. */
  constructor(
    cacheDir: string,
    root: string,
    private readonly closed: AbortSignal,
  ) {
    this.dir = join(cacheDir, "setups", digestOf(root));
  }

  find(key: string, stands: (installation: Installation) => boolean): Installation | null {
    for (const dir of this.foldersOf(key)) {
      const installation = recordIn(dir);
      if (installation && stands(installation) && this.hold(dir) && recordIn(dir)) return installation;
    }
    return null;
  }

  /** Whether a run that is still alive is making this installation. */
  isUnderWay(key: string): boolean {
    return this.foldersOf(key).some((dir) => !recordIn(dir) && isOfThisMachine(makerOf(dir)) && !isAbandoned(dir));
  }

  /** For at most `seconds`, since the number of a process that was killed may have gone to another. */
  async waitForOthers(key: string, seconds: number, signal: AbortSignal): Promise<void> {
    const deadline = Date.now() + seconds * 1000;
    while (this.isUnderWay(key) && Date.now() < deadline)
      await sleep(POLL_MILLISECONDS).then(() => signal.throwIfAborted());
  }

  async add(key: string, make: (dir: string) => Promise<Installation>): Promise<Installation> {
    const dir = join(this.dir, `${key}_${randomUUID().slice(0, 8)}_${thisProcess()}`);
    mkdirSync(join(dir, USERS), { recursive: true, mode: 0o700 });
    this.hold(dir);
    try {
      const installation = await make(dir);
      writeFileSync(join(dir, `${RECORD}.new`), JSON.stringify(installation));
      renameSync(join(dir, `${RECORD}.new`), join(dir, RECORD));
      const others = pathsIn(this.dir).sort((one, other) => lastUse(other) - lastUse(one));
      const superseded = others.filter(recordIn).slice(KEPT_FOR_A_PROJECT).filter(isIdle);
      removeInstallations([...superseded, ...others.filter(isAbandoned)]);
      return installation;
    } catch (error) {
      discardTree(dir);
      throw error;
    }
  }

  private foldersOf(key: string): string[] {
    return pathsIn(this.dir).filter((dir) => basename(dir).startsWith(`${key}_`));
  }

  private hold(dir: string): boolean {
    const mark = join(dir, USERS, `${randomUUID()}_${thisProcess()}`);
    this.closed.addEventListener("abort", () => rmSync(mark, { force: true }), { once: true });
    return tryOr(false, () => {
      writeFileSync(mark, "");
      utimesSync(dir, new Date(), new Date());
      return true;
    });
  }
}

/** The installations that no run has used since `time`, and those that were killed half-way. */
export function staleInstallations(cacheDir: string, time: number): string[] {
  return pathsIn(join(cacheDir, "setups"))
    .flatMap(pathsIn)
    .filter((dir) => isAbandoned(dir) || (lastUse(dir) <= time && isIdle(dir)));
}

/** The record goes first, so that half of an installation is never taken for all of it. */
export function removeInstallations(dirs: readonly string[]): void {
  for (const dir of dirs) {
    rmSync(join(dir, RECORD), { force: true });
    discardTree(join(dir, USERS));
    discardTree(dir);
  }
}

function recordIn(dir: string): Installation | null {
  const installation = tryOr<Installation | null>(null, () => JSON.parse(readFileSync(join(dir, RECORD), "utf8")));
  // One that was moved with its state folder holds the wrong paths.
  return installation?.dir === dir ? installation : null;
}

function makerOf(dir: string): string {
  return basename(dir).split("_").slice(2).join("_");
}

function isAbandoned(dir: string): boolean {
  return !recordIn(dir) && (hasEnded(makerOf(dir)) || !existsSync(join(dir, USERS)));
}

function isIdle(dir: string): boolean {
  return namesIn(join(dir, USERS)).every((name) => hasEnded(name.slice(name.indexOf("_") + 1)));
}

function lastUse(dir: string): number {
  return statsOf(dir)?.mtimeMs ?? 0;
}

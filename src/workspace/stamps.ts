import { type Stats, statfsSync } from "node:fs";
import { tryOr } from "../core/errors.ts";

/** Two changes this close together may get the same time. */
const CLOCK_GRAIN_MS = { wholeSeconds: 2000, finer: 50 };

/** The types of Linux whose change times the local kernel keeps. On FAT, FUSE or a share, they may only be made up. */
const LOCAL_FILE_SYSTEMS = {
  ext: 0xef53,
  xfs: 0x58465342,
  btrfs: 0x9123683e,
  zfs: 0x2fc12fc1,
  f2fs: 0xf2f52010,
  bcachefs: 0xca451a4e,
  tmpfs: 0x01021994,
  overlay: 0x794c7630,
};

/** Differs after any change to a file, since no program can set the inode's change time. A folder has only its mode. */
export function stampOf(stats: Stats): string {
  const { mode, ino, size, mtimeMs, ctimeMs } = stats;
  // Whole numbers are much quicker to print.
  return stats.isDirectory()
    ? `${mode}`
    : [mode, ino, size, Math.round(mtimeMs * 1e3), Math.round(ctimeMs * 1e3)].join();
}

/** Whether every change from `time` on is sure to give the file another stamp. */
export function isSettled({ ctimeMs }: Stats, time: number): boolean {
  return ctimeMs < time - CLOCK_GRAIN_MS[ctimeMs % 1000 === 0 ? "wholeSeconds" : "finer"];
}

const trustedDevices = new Map<number, boolean>();

/** Names the bytes that a file has from `time` on, for as long as it has this name. Undefined where nothing can. */
export function versionOf(path: string, stats: Stats, time: number): string | undefined {
  const isTrusted = trustedDevices.get(stats.dev) ?? (stats.isFile() ? noteDevice(path, stats) : false);
  return isTrusted && isSettled(stats, time) ? stampOf(stats) : undefined;
}

function noteDevice(path: string, { dev }: Stats): boolean {
  const isTrusted = hasChangeTimes(path);
  trustedDevices.set(dev, isTrusted);
  return isTrusted;
}

/** macOS gives its types no fixed numbers. There the system's own kind, APFS, is trusted. */
export function hasChangeTimes(path: string): boolean {
  const trusted = (): number[] =>
    process.platform === "linux" ? Object.values(LOCAL_FILE_SYSTEMS) : [statfsSync("/").type];
  return tryOr(false, () => trusted().includes(statfsSync(path).type));
}

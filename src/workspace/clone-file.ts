import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, rmSync, type Stats } from "node:fs";

/** A smaller file is copied in about the time that it takes to start a program. */
const MIN_BYTES = 4 * 2 ** 20;
const CLONING_CP = process.platform === "darwin" ? "/bin/cp" : null;

/** Makes the new file `target` share the blocks of a large one, as Node does only on Linux. False if it made nothing. */
export function cloneFile(source: string, target: string, { size, mode }: Stats, cp = CLONING_CP): boolean {
  if (!cp || size < MIN_BYTES || !source.isWellFormed() || lstatSync(target, { throwIfNoEntry: false })) return false;
  if (spawnSync(cp, ["-c", source, target], { stdio: "ignore" }).status !== 0) {
    // Only APFS can, and only within one volume.
    rmSync(target, { force: true });
    return false;
  }
  chmodSync(target, mode);
  return true;
}

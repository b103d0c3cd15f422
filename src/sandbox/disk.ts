import { statfsSync } from "node:fs";
import { SetupError } from "../core/errors.ts";

const MIN_FREE_BYTES = 64 * 1024;

/** A command that fails on a full disk says nothing about the project. */
export function assertRoomIn(folder: string): void {
  const { bavail, bsize, files, ffree } = statfsSync(folder);
  if (bavail * bsize < MIN_FREE_BYTES || (files > 0 && ffree === 0)) throw diskIsFull(folder);
}

/** `error` as a message for the user if it comes of a full disk, and otherwise as it is. */
export function explainFullDisk(error: unknown, folder: string): unknown {
  const isFull = error instanceof Error && /ENOSPC|EDQUOT|No space left on device|Out of diskspace/.test(error.message);
  return isFull ? diskIsFull(folder) : error;
}

function diskIsFull(folder: string): SetupError {
  return new SetupError(`The disk that holds ${folder} is full.`, "Free some space there, and run darn again.");
}

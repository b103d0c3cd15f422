import { closeSync, openSync, readlinkSync, readSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { tryOr } from "../core/errors.ts";
import { pathsIn } from "../core/folder-names.ts";
import { isExecutable } from "./find-program.ts";

/** The system's own folders, and Windows' under WSL, which are slow to list. */
const NOT_SEARCHED = /^(\/usr)?\/s?bin$|^\/mnt\/[a-z]\//;
const MAX_PROGRAMS_OF_A_FOLDER = 500;
const HEAD_BYTES = 1024;

/** The programs of a folder on PATH. */
export function programsIn(folder: string): string[] {
  return NOT_SEARCHED.test(folder) ? [] : pathsIn(folder).slice(0, MAX_PROGRAMS_OF_A_FOLDER).filter(isExecutable);
}

/** These programs, and all that starting one passes through: links, its interpreter, the program that it wraps. */
export function withProgramsBehind(programs: readonly string[], isFollowed = (_file: string) => true): string[] {
  const found = new Set(programs.filter(isFollowed));
  for (const program of found) {
    const place = join(realpathSync(dirname(program)), basename(program));
    const target = tryOr(null, () => resolve(dirname(place), readlinkSync(program)));
    const behind = place === program ? (target ?? pathsAtTopOf(program)) : place;
    for (const next of [behind].flat()) if (!found.has(next) && isFollowed(next) && isExecutable(next)) found.add(next);
  }
  return [...found];
}

/** The absolute paths in the first lines of a script. */
function pathsAtTopOf(program: string): string[] {
  const head = tryOr("", () => readHead(program));
  if (!head.startsWith("#!")) return [];
  const paths = head.matchAll(/["'](\/[^"'\n]+)["']|(?<=^#!|[\s=])\/[^\s"';]+/g);
  return [...paths].map(([bare, quoted]) => resolve(quoted ?? bare));
}

function readHead(path: string): string {
  const [file, bytes] = [openSync(path, "r"), Buffer.allocUnsafe(HEAD_BYTES)];
  try {
    return bytes.toString("utf8", 0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

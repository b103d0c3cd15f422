import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { tryOr } from "./errors.ts";

/** The names in a folder. None if it is missing or closed to this user. */
export function namesIn(folder: string): string[] {
  // Most folders asked about are missing, and an exception costs far more than this test.
  return existsSync(folder) ? tryOr([], () => readdirSync(folder)) : [];
}

export function pathsIn(folder: string): string[] {
  return namesIn(folder).map((name) => join(folder, name));
}

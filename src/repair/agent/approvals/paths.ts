import { dirname } from "node:path";
import { SCRATCH } from "../../../commands/programs.ts";
import { UNKNOWN } from "../../../commands/wrappers.ts";
import { isWithin } from "../../../core/paths.ts";
import type { CommandContext } from "./concern.ts";

/** The whole project, the home folder, a folder at the top of the system, or one that holds any of them. */
export function isVital(path: string, { root, home }: CommandContext): boolean {
  if (path.includes(UNKNOWN)) return false;
  return isWithin(path, root) || isWithin(path, home) || (dirname(path) === "/" && path !== "/tmp");
}

/** Not known to lie in the project or in the command's scratch folder. */
export function isElsewhere(path: string, { root }: CommandContext): boolean {
  return !isWithin(root, path) && !isWithin(SCRATCH, path);
}

export function showPath(path: string, { root }: CommandContext): string {
  if (path === root) return "the whole project";
  return path.startsWith(`/${UNKNOWN}`) ? "a path that is known only when it runs" : path.replaceAll(UNKNOWN, "…");
}

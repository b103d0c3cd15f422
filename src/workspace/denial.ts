import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import ignore from "ignore";
import { isWithin } from "../core/paths.ts";
import { unique } from "../core/text.ts";
import type { Project } from "./project.ts";

/** Whether `deny-path` covers a file or folder. Its patterns are those of a `.gitignore` at the project's root. */
export type IsDenied = (path: string, isFolder?: boolean) => boolean;

export function denialOf(root: string, patterns: readonly string[]): IsDenied | null {
  if (patterns.length === 0) return null;
  const anchored = patterns.filter(isAbsolute).flatMap((path) => anchoredAt(root, path));
  // No pattern may take back another, which may be the user's own.
  const literal = [...patterns, ...anchored].map((pattern) => pattern.replace(/^\.\//, "/").replace(/^[!#]/, "\\$&"));
  const matcher = ignore({ allowRelativePaths: true }).add(literal);
  return (path, isFolder = false) => path !== "" && matcher.ignores(isFolder ? `${path}/` : path);
}

/** On a command line a path is meant from the current folder, as the shell completes it. Both readings then hold. */
export function withPathsFromCwd({ root, cwd }: Project, patterns: readonly string[]): string[] {
  const paths = cwd === root ? [] : patterns.filter((pattern) => /^[^/].*\/./.test(pattern));
  return unique([...patterns, ...paths.flatMap((path) => anchoredAt(root, resolve(cwd, path)))]);
}

/** An absolute path as a pattern, if it lies in the project. */
function anchoredAt(root: string, path: string): string[] {
  const exists = existsSync(path);
  const inside = [path, ...(exists ? [realpathSync(path)] : [])].filter(
    (each) => each !== root && isWithin(root, each),
  );
  // In the name of a real file, a bracket or a star is no wildcard.
  return inside.map((each) => `/${exists ? relative(root, each).replace(/[[\]*?\\]/g, "\\$&") : relative(root, each)}`);
}

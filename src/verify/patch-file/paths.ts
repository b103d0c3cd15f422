import { dirname, isAbsolute, join, relative } from "node:path";
import { SetupError } from "../../core/errors.ts";
import type { FileChange } from "../../core/patch.ts";
import { isWithin } from "../../core/paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { PatchSection } from "./sections.ts";

/** How a patch's names become paths: without their first `level` folders, under `base`. */
export type PathPrefix = { level: number; base: string };

const MAX_PREFIX_DEPTH = 20;

/** The reading under which most of the files that the patch changes exist. */
export function prefixOf(
  sections: readonly PatchSection[],
  { project, snapshot }: Pick<Workspace, "project" | "snapshot">,
): PathPrefix {
  const names = sections.flatMap(({ oldName, newName }) => newName ?? oldName ?? []);
  const hasPrefix =
    names.every((name) => /^[abwi]\//.test(name)) || sections.some((section) => section.comparesFolders);
  const isGit = sections.some(({ header }) => header.length > 0);
  const deeper = Array.from({ length: MAX_PREFIX_DEPTH }, (_, index) => index + 2);
  const levels = hasPrefix ? [1, 0, ...deeper] : [0, 1, ...deeper];
  const here = relative(project.root, project.cwd);
  const prefixes = levels.flatMap((level) => (isGit ? ["", here] : [here, ""]).map((base) => ({ level, base })));
  const fit = (prefix: PathPrefix): number =>
    sections.filter(
      (section) => section.oldName !== null && pathsOf(section, prefix).some((path) => snapshot.files.has(path)),
    ).length;
  const best = prefixes.reduce((one, other) => (fit(other) > fit(one) ? other : one));

  // Folders in front of a file that is in the project are only a prefix. With no such file, they say where it goes.
  const isPrefix = (name: string): boolean =>
    fit(best) > 0 && !name.split("/").slice(best.level).includes("..") && !isGit && best.level > 0;
  const escaping = names.find(
    (name) => (isAbsolute(name) || name.split("/").includes("..")) && !(isPrefix(name) && sharesPrefix(names, best)),
  );
  if (escaping) throw reachesOutside(`names ${escaping}`);
  return best;
}

function sharesPrefix(names: readonly string[], { level }: PathPrefix): boolean {
  return new Set(names.map((name) => name.split("/").slice(0, level).join("/"))).size === 1;
}

/** The new path first. */
export function pathsOf({ oldName, newName }: PatchSection, { level, base }: PathPrefix): string[] {
  const names = [newName, oldName].flatMap((name) => name?.split("/").slice(level).join("/") || []);
  return names.map((name) => (isAbsolute(name) ? name : join(base, name)));
}

/** Throws unless `path` is a place where a patch may write. */
export function refuseForeignPath(path: string, { snapshot, inventory, isDenied }: Workspace): void {
  if (isAbsolute(path) || !isWithin(".", path)) throw reachesOutside(`names ${path}`);
  if (/(^|\/)\.git(\/|$)/i.test(path)) throw reachesOutside(`writes ${path}, in git's own folder`);
  for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) {
    if (snapshot.read(folder)?.kind === "symlink")
      throw reachesOutside(`writes ${path}, through the symlink ${folder}`);
  }
  if (isDenied?.(path))
    throw new SetupError(`The patch changes ${path}, which \`deny-path\` names.`, "Leave that file out of the patch.");
  const unmanaged = [...inventory.ignoredFolders, ...inventory.secrets, ...inventory.ignoredFiles];
  if (unmanaged.some((other) => path === other || path.startsWith(`${other}/`))) {
    throw new SetupError(
      `The patch changes ${path}, which is ignored by git or holds secrets.`,
      "Leave that file out of the patch.",
    );
  }
}

export function refuseEscapingLink({ path, after }: FileChange): void {
  if (after?.kind !== "symlink") return;
  const target = after.bytes.toString();
  // After a name, `..` may climb out of another link, which no reading of the text can tell.
  const climbsLate = /(^|\/)(?!\.\.?\/)[^/]+\/(\.?\/)*\.\.(\/|$)/.test(target);
  const reached = join(dirname(path), target);
  if (isAbsolute(target) || climbsLate || !isWithin(".", reached) || /(^|\/)\.git(\/|$)/i.test(reached)) {
    throw reachesOutside(`makes ${path} a symlink to ${target}`);
  }
}

function reachesOutside(how: string): SetupError {
  return new SetupError(
    `The patch reaches outside the project: it ${how}.`,
    "Make it with `git diff` in the project's folder.",
  );
}

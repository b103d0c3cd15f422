import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { namesIn } from "../core/folder-names.ts";
import { isWithin } from "../core/paths.ts";
import { SETUPS } from "../languages/index.ts";
import type { WorkspaceBase } from "../workspace/base.ts";
import type { Installed } from "../workspace/installed.ts";

/** What one run of a set-up has left in the folder `dir`. Paths start at the project's root. */
export type Installation = {
  dir: string;
  folders: string[];
  files: string[];
  /** Whether it also built files from the project's source. Those are not kept, but built again from the code under test. */
  builds: boolean;
  /** The project's files that it copied or compiled, and their digest. It stands only while they are the same. */
  frozen: string[];
  frozenDigest: string;
};

export function emptyInstallation(dir: string): Installation {
  return { dir, folders: [], files: [], builds: false, frozen: [], frozenDigest: "" };
}

/** `tree` holds what goes into the project, and `store` what does not. */
export function placesIn(dir: string): { tree: string; store: string } {
  return { tree: join(dir, "tree"), store: join(dir, "store") };
}

/** How commands come to see an installation, and to find its tools. */
export function installedFrom(
  { dir, folders, files }: Pick<Installation, "dir" | "folders" | "files">,
  { project, environment }: WorkspaceBase,
): Installed {
  const { tree, store } = placesIn(dir);
  const has = (path: string): boolean => existsSync(join(tree, relative(project.root, path)));
  // Those around the user come first, the nearest before the others.
  const rank = (folder: string): number => (isWithin(dirname(folder), project.cwd) ? -folder.length : folder.length);
  const active = SETUPS.flatMap(({ activate }) =>
    folders
      .map((folder) => join(project.root, folder))
      .sort((one, other) => rank(one) - rank(other))
      .flatMap((folder) => activate?.(folder, has) ?? [])
      .slice(0, 2),
  );
  const filled = SETUPS.flatMap((facts) => facts.store ?? []).filter(
    ({ folder }) => namesIn(join(store, folder)).length > 0,
  );
  return {
    tree,
    store,
    folders,
    files: new Map(files.map((path) => [path, join(tree, path)])),
    variables: Object.assign(
      {},
      ...filled.map(({ folder, variables, offline }) => ({
        ...variables(join(store, folder), environment),
        ...offline,
      })),
      ...active.map(({ variables }) => variables).reverse(),
    ),
    programFolders: [
      ...active.map(({ programs }) => programs).filter(has),
      ...["", ...filled.map(({ folder }) => folder)].map((folder) => join(store, folder, "bin")).filter(existsSync),
    ],
  };
}

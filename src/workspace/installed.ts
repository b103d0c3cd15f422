import { existsSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { foldersAbove, isWithin } from "../core/paths.ts";
import { unique } from "../core/text.ts";
import type { Environment } from "../languages/facts/toolchain.ts";
import { allFacts } from "../languages/index.ts";
import { toolchainsOfProject } from "../sandbox/toolchains.ts";
import type { WorkspaceBase } from "./base.ts";
import { planBorrowing } from "./borrowing.ts";
import { planIgnored } from "./copy-plan.ts";
import type { PlanEntry } from "./mirror.ts";
import { mayBeLent } from "./tools.ts";

/** What a set-up adds to every copy. Paths start at the project's root. */
export type Installed = {
  /** Where `folders` are kept. Commands see them in the project, and can never change them. */
  tree: string;
  folders: readonly string[];
  /** Files that are copied, each with the place where it is kept. */
  files: ReadonlyMap<string, string>;
  /** Tools, and the packages that are kept outside a project. Commands see it at its own path. */
  store: string;
  variables: Environment;
  /** Absolute. They come first on PATH. */
  programFolders: readonly string[];
};

/** The same workspace with these packages, in place of any that the user has in the same folders. */
export function withInstalled(original: WorkspaceBase, installed: Installed): WorkspaceBase {
  const { tree, folders, files, store, variables, programFolders } = installed;
  const above = unique([...folders, ...files.keys()].flatMap(foldersAbove));
  const base = withoutIgnored(original, (folder) => above.includes(folder) || folders.includes(folder));
  const { project, inventory, surroundings, sandbox } = base;
  const borrowing = planBorrowing(tree, { ignoredFolders: folders, ignoredFiles: [] }, [], sandbox);
  const PATH = [...programFolders, base.environment.PATH].join(delimiter);
  const environment: Environment = { ...base.environment, ...variables, PATH };
  const toolchains = toolchainsOfProject(
    project.root,
    folders.map((folder) => join(tree, folder)),
  );
  const tools = toolchains.paths.filter((path) => mayBeLent(path, project.root, environment));
  const entries: [string, PlanEntry][] = [
    ...above.map((path): [string, PlanEntry] => [path, { kind: "folder" }]),
    ...[...files].map(([path, source]): [string, PlanEntry] => [path, { kind: "copy", source }]),
    ...planIgnored(tree, borrowing, sandbox),
  ];
  return {
    ...base,
    environment,
    inventory: {
      ...inventory,
      ignoredFolders: [...inventory.ignoredFolders, ...folders],
      ignoredFiles: [...inventory.ignoredFiles, ...files.keys()],
    },
    surroundings: {
      ...surroundings,
      installed: [...borrowing.folders, ...borrowing.files].map((path) => ({
        at: join(project.root, path),
        source: join(tree, path),
      })),
      readOnly: unique([...surroundings.readOnly, ...tools, ...folders.map((folder) => join(tree, folder)), store]),
      caches: [
        ...allFacts(({ toolchain }) => toolchain?.buildCache)
          .map(({ name }) => join(store, name))
          .filter(existsSync),
        ...surroundings.caches,
        store,
      ],
      editable: [...toolchains.editable, ...surroundings.editable],
    },
    planCopyOf: (snapshot) =>
      new Map([...base.planCopyOf(snapshot), ...entries.filter(([path]) => !snapshot.files.has(path))]),
    onDisk(path) {
      const route = relative(project.root, path);
      const isInstalled = folders.some((folder) => isWithin(folder, route));
      return files.get(route) ?? (isInstalled ? join(tree, route) : path);
    },
  };
}

/** The same workspace without some of the user's ignored folders. */
export function withoutIgnored(base: WorkspaceBase, isLeftOut: (folder: string) => boolean): WorkspaceBase {
  const { project, inventory, surroundings, borrowing } = base;
  const leftOut = new Set(inventory.ignoredFolders.filter(isLeftOut));
  if (leftOut.size === 0) return base;
  const isKept = (path: string): boolean => ![...foldersAbove(path), path].some((folder) => leftOut.has(folder));
  const kept = (paths: readonly string[]): string[] => paths.filter((path) => isKept(relative(project.root, path)));
  return {
    ...base,
    inventory: { ...inventory, ignoredFolders: inventory.ignoredFolders.filter(isKept) },
    borrowing: { ...borrowing, folders: borrowing.folders.filter(isKept) },
    surroundings: { ...surroundings, borrowed: kept(surroundings.borrowed), hidden: kept(surroundings.hidden) },
    planCopyOf: (snapshot) => new Map([...base.planCopyOf(snapshot)].filter(([path]) => isKept(path))),
  };
}

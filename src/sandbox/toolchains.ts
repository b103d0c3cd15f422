import { existsSync, lstatSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { pathsIn } from "../core/folder-names.ts";
import { foldersAbove, isWithin } from "../core/paths.ts";
import { unique } from "../core/text.ts";
import type { Editable, Environment } from "../languages/facts/toolchain.ts";
import { TOOLCHAINS } from "../languages/index.ts";
import { findProgram, isExecutable } from "./find-program.ts";
import { baseOfVirtualenv, editableInstallsOf, holdsOnlyPackages, installationAround } from "./installations.ts";
import { programsIn, withProgramsBehind } from "./program-files.ts";
import { isSystem } from "./system.ts";
import { toolFolders } from "./tool-folders.ts";

const VERSION_FILES = [".tool-versions", ...TOOLCHAINS.flatMap((each) => each.versionFiles ?? [])];
/** Where version managers and package managers keep programs under the home folder, apart from their credentials. */
const IN_HOME = [".local/lib", ".asdfrc", ...VERSION_FILES, ...TOOLCHAINS.flatMap((each) => each.inHome ?? [])];

/** The main program of each language. */
export const RUNTIMES = TOOLCHAINS.flatMap(({ programs }) => programs.slice(0, 1));

/** The programs that a run's commands start. A project's own settings may name any, with no trust given. */
export type NamedPrograms = Record<"byUser" | "byProject", readonly string[]>;

/** A folder outside the project that one of the project's own installations imports from. */
export type LinkedSource = { installation: string; path: string };

type Toolchains = {
  /** The folders outside the project that interpreters and their packages live in. */
  paths: string[];
  /** Editable installs of the project itself. */
  editable: Editable[];
  /** These are not among `paths`, since whoever wrote the project could have named any folder. */
  linked: LinkedSource[];
};

/** `lent` are the project's ignored folders, among which its virtual environments are. */
export function findToolchains(
  env: Environment,
  programs: NamedPrograms,
  { root, cwd, lent }: { root: string; cwd: string; lent: readonly string[] },
): Toolchains {
  const home = env.HOME ?? "/";
  const isInProject = (path: string): boolean => isWithin(root, path);
  const isUsers = (path: string): boolean => !isInProject(path);
  const listed = (name: string): string[] => (env[name] ?? "").split(delimiter).filter((path) => isAbsolute(path));
  const located = (name: string): string | [] => findProgram(name, env.PATH, cwd) ?? [];
  const found = [...programs.byUser, ...RUNTIMES].flatMap(located);
  const named = [
    ...[...listed("PATH"), ...found.map(dirname)].map((folder) => installationAround(folder) ?? folder),
    ...TOOLCHAINS.flatMap((each) => each.installationVariables ?? []).flatMap(listed),
  ];
  const searched = ["LD_LIBRARY_PATH", ...TOOLCHAINS.flatMap((each) => each.searchPathVariables ?? [])].flatMap(listed);
  const usual = TOOLCHAINS.flatMap((each) => each.inProject ?? []).map((name) => join(root, name));
  const own = toolchainsOfProject(
    root,
    unique([...lent, ...usual, ...named.filter(isInProject), ...searched.filter(isInProject)]),
    [...found.filter(isInProject), ...programs.byProject.flatMap(located)],
  );

  const loose = listed("PATH").filter((folder) => isUsers(folder) && !installationAround(folder));
  const started = withProgramsBehind([...found, ...loose.flatMap(programsIn)], isUsers);
  const foldersOfNamed = withProgramsBehind(found, isUsers)
    .filter((file) => found.some((each) => realpathSync(each) === file))
    .map((file) => installationAround(dirname(file)) ?? dirname(file));
  const installations = unique([...named.filter(isUsers), ...foldersOfNamed]);
  const behindPath = started.map((file) => installationAround(dirname(file)) ?? loneProgram(file));
  const shared = TOOLCHAINS.flatMap((each) => each.environmentsInHome ?? []).map((path) => join(home, path));
  const environments = shared.flatMap(pathsIn);
  const implied = TOOLCHAINS.flatMap((each) => each.impliedInstallations?.(env, home) ?? []);
  const editable = unique([...installations, ...implied]).flatMap(editableInstallsOf);
  const paths = [
    ...installations,
    ...behindPath,
    ...shared,
    ...unique([...installations, ...behindPath, ...environments])
      .flatMap(baseOfVirtualenv)
      .flatMap(withRealPath)
      .flatMap((bin) => installationAround(bin) ?? (basename(bin) === "bin" ? bin : [])),
    ...editable.map(({ path }) => path),
    ...searched,
    ...foldersAbove(root)
      .flatMap((folder) => ["node_modules", ...VERSION_FILES].map((name) => `${folder}/${name}`))
      .reverse(),
    ...IN_HOME.map((path) => join(home, path)),
    ...toolFolders(env).filter((path) => isAbsolute(path)),
  ];
  return {
    paths: unique([...own.paths, ...unique(paths).filter(isUsers).flatMap(withRealPath)]).filter(isUsers),
    editable: [
      ...own.editable,
      ...[...editable, ...environments.flatMap(editableInstallsOf)].filter(({ path }) => isInProject(path)),
    ],
    linked: own.linked,
  };
}

/**
 * What lies behind the folders and programs of a project, or those that its set-up made. Their links and settings could
 * be aimed anywhere, so they get only runtimes and folders of packages.
 */
export function toolchainsOfProject(
  root: string,
  folders: readonly string[],
  programs: readonly string[] = [],
): Toolchains {
  const programFolders = [...withProgramsBehind(programs).map(dirname), ...folders.flatMap(baseOfVirtualenv)];
  const reached = unique([
    ...folders,
    ...programFolders.flatMap(withRealPath).flatMap((folder) => installationAround(folder) ?? []),
  ]);
  const installs = folders.flatMap((installation) =>
    editableInstallsOf(installation).map((install) => ({ installation, install })),
  );
  return {
    paths: unique(reached.filter((it) => existsSync(it) && holdsOnlyPackages(realpathSync(it))).flatMap(withRealPath)),
    editable: installs.map(({ install }) => install).filter(({ path }) => isWithin(root, path)),
    linked: installs
      .map(({ installation, install }) => ({ installation, path: install.path }))
      .filter(({ path }) => !isWithin(root, path) && existsSync(path)),
  };
}

export function withRealPath(path: string): string[] {
  return existsSync(path) ? [path, realpathSync(path)] : [];
}

/** A link that is mounted becomes a file, which looks for its own files in the wrong place. Its folder keeps it a link. */
function loneProgram(file: string): string {
  const folder = dirname(file);
  return !isSystem(file) && lstatSync(file).isSymbolicLink() && pathsIn(folder).every(isExecutable) ? folder : file;
}

import { existsSync, lstatSync, readFileSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { namesIn, pathsIn } from "../core/folder-names.ts";
import { foldersAbove, isWithin } from "../core/paths.ts";
import { unique } from "../core/text.ts";
import type { Editable, Environment } from "../languages/facts/toolchain.ts";
import { TOOLCHAINS } from "../languages/index.ts";
import { findProgram, isExecutable } from "./find-program.ts";
import { programsIn, withProgramsBehind } from "./program-files.ts";
import { isSystem } from "./system.ts";
import { toolFolders } from "./tool-folders.ts";

/** What only an installation of a language holds. The folder above any other `bin` may be somebody's private work. */
const INSTALLATION_MARKS = ["pyvenv.cfg", "conda-meta", "shims", "libexec", "Cellar", "release", "boot", "pkg/tool"];

const VERSION_FILES = [".tool-versions", ...TOOLCHAINS.flatMap((each) => each.versionFiles ?? [])];
/** Where version managers and package managers keep programs under the home folder, apart from their credentials. */
const IN_HOME = [".local/lib", ".asdfrc", ...VERSION_FILES, ...TOOLCHAINS.flatMap((each) => each.inHome ?? [])];

/** The main program of each language. */
export const RUNTIMES = TOOLCHAINS.flatMap(({ programs }) => programs.slice(0, 1));

type Toolchains = {
  /** The folders outside the project that the user's interpreters and their packages live in. */
  paths: string[];
  /** Editable installs of the project itself. */
  editable: Editable[];
};

/** `lent` are the project's ignored folders, among which its virtual environments are. */
export function findToolchains(
  env: Environment,
  programs: readonly string[],
  { root, cwd, lent }: { root: string; cwd: string; lent: readonly string[] },
): Toolchains {
  const home = env.HOME ?? "/";
  const listed = (name: string): string[] => (env[name] ?? "").split(delimiter).filter((path) => isAbsolute(path));
  // A project's own links and scripts could be aimed anywhere.
  const isUsers = (path: string): boolean => !isWithin(root, path);
  const found = [...programs, ...RUNTIMES].flatMap((name) => findProgram(name, env.PATH, cwd) ?? []);
  const inProject = TOOLCHAINS.flatMap((each) => each.inProject ?? []);
  const installations = unique([
    ...lent,
    ...[...listed("PATH"), ...found.flatMap((file) => [dirname(file), dirname(realpathSync(file))])].map(
      (folder) => installationAround(folder) ?? folder,
    ),
    ...TOOLCHAINS.flatMap((each) => each.installationVariables ?? []).flatMap(listed),
    ...inProject
      .map((name) => join(root, name))
      .filter((path) => existsSync(path) && isInstallation(realpathSync(path)))
      .flatMap(withRealPath),
  ]);
  const loose = listed("PATH").filter((folder) => isUsers(folder) && !installationAround(folder));
  const behindPath = withProgramsBehind([...found.filter(isUsers), ...loose.flatMap(programsIn)]).map(
    (file) => installationAround(dirname(file)) ?? loneProgram(file),
  );
  const shared = TOOLCHAINS.flatMap((each) => each.environmentsInHome ?? []).map((path) => join(home, path));
  const editableIn = (places: readonly string[]): Editable[] =>
    TOOLCHAINS.flatMap((each) => each.editableInstalls?.(places, env, home) ?? []);
  const editable = editableIn(installations);
  const environments = shared.flatMap(pathsIn);
  const paths = [
    ...installations,
    ...behindPath,
    ...shared,
    ...unique([...installations, ...behindPath, ...environments]).flatMap(baseOfVirtualenv),
    ...editable.map(({ path }) => path),
    ...["LD_LIBRARY_PATH", ...TOOLCHAINS.flatMap((each) => each.searchPathVariables ?? [])].flatMap(listed),
    ...foldersAbove(root)
      .flatMap((folder) => ["node_modules", ...VERSION_FILES].map((name) => `${folder}/${name}`))
      .reverse(),
    ...IN_HOME.map((path) => join(home, path)),
    ...toolFolders(env).filter((path) => isAbsolute(path)),
  ];
  const exposesTooMuch = (path: string): boolean => isWithin(path, home) || isWithin(path, root) || path === "/tmp";
  return {
    paths: unique(unique(paths).flatMap(withRealPath)).filter((path) => !exposesTooMuch(path) && !isWithin(root, path)),
    editable: (environments.length > 0 ? editableIn([...installations, ...environments]) : editable).filter(
      ({ path }) => isWithin(root, path),
    ),
  };
}

/**
 * The download and build caches of the tools that `names`, a project's files and programs, speak of. A run may come to
 * have one of its own, in `runDir`.
 */
export function packageCaches(env: Environment, names: readonly string[], runDir: string): string[] {
  const home = env.HOME ?? "/";
  return TOOLCHAINS.flatMap(({ caches, buildCache: build }) => {
    if (!caches || !names.some((name) => caches.sign.test(name))) return [];
    const built = build ? [env[build.variable] ?? join(home, ".cache", build.name), join(runDir, build.name)] : [];
    return [...caches.folders(env, home), ...built];
  });
}

/** Points each tool at the first of its build caches that can be lent, or else at one in /tmp, which outlasts a command. */
export function buildCacheVariables(caches: readonly string[], canLend: boolean): Record<string, string> {
  const variables = TOOLCHAINS.flatMap(({ buildCache: build }) => {
    const candidates = caches.filter((cache) => basename(cache) === build?.name);
    if (!build || candidates.length === 0) return [];
    return [[build.variable, candidates.find((cache) => canLend && existsSync(cache)) ?? `/tmp/${build.name}`]];
  });
  return Object.fromEntries(variables);
}

/** Where an installation may keep its packages. */
export function packageFoldersOf(installation: string): string[] {
  return TOOLCHAINS.flatMap((each) => each.packageFolders?.(installation) ?? []);
}

/** The installation, or the outermost folder of packages, to which a folder of programs belongs. */
function installationAround(folder: string): string | null {
  const packages = /^.*?\/node_modules(?=\/|$)/.exec(folder)?.[0];
  if (packages) return packages;
  const above = dirname(folder);
  const isPrograms = ["bin", "condabin", "shims"].includes(basename(folder)) && basename(above) !== ".local";
  return isPrograms && isInstallation(above) ? above : null;
}

/** A link that is mounted becomes a file, which looks for its own files in the wrong place. Its folder keeps it a link. */
function loneProgram(file: string): string {
  const folder = dirname(file);
  return !isSystem(file) && lstatSync(file).isSymbolicLink() && pathsIn(folder).every(isExecutable) ? folder : file;
}

function isInstallation(folder: string): boolean {
  return (
    basename(folder) === "node_modules" ||
    INSTALLATION_MARKS.some((mark) => existsSync(join(folder, mark))) ||
    namesIn(join(folder, "lib")).some((name) => TOOLCHAINS.some((each) => each.libraryName?.test(name)))
  );
}

function baseOfVirtualenv(folder: string): string[] {
  const config = join(folder, "pyvenv.cfg");
  if (!existsSync(config)) return [];
  const base = /^home\s*=\s*(.+)$/m.exec(readFileSync(config, "utf8"))?.[1];
  return base
    ? withRealPath(base).flatMap((bin) => installationAround(bin) ?? (basename(bin) === "bin" ? bin : []))
    : [];
}

function withRealPath(path: string): string[] {
  return existsSync(path) ? [path, realpathSync(path)] : [];
}

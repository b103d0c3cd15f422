import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { isWithin } from "../core/paths.ts";
import { unique } from "../core/text.ts";
import { editableInstalls } from "./editable.ts";
import { entriesOf } from "./entries.ts";
import { findProgram } from "./find-program.ts";
import { GO_CACHE } from "./go-cache.ts";
import type { Editable } from "./sandbox.ts";

type Environment = Readonly<Record<string, string>>;

/** What only an installation of a language holds. The folder above any other `bin` may be somebody's private work. */
const INSTALLATION_MARKS = ["pyvenv.cfg", "conda-meta", "shims", "libexec", "Cellar", "release", "boot", "pkg/tool"];
const INSTALLED_LIBRARY = /^(python\d|pypy|node_modules$|ruby$|rustlib$)/;

/** Where version managers and package managers keep programs under the home folder, apart from their credentials. */
const IN_HOME = [
  ".local/lib",
  ".local/pipx",
  ".local/share/pipx",
  ".local/share/uv/python",
  ".local/share/uv/tools",
  ".local/share/mise",
  ".local/share/pnpm",
  ".local/share/pypoetry",
  ".local/share/virtualenvs",
  ".cache/pypoetry/virtualenvs",
  ".virtualenvs",
  ".volta",
  ".tool-versions",
  ".python-version",
];

export type Toolchains = {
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
  const found = [...programs, "python3", "node"].flatMap((name) => findProgram(name, env.PATH, cwd) ?? []);
  const installations = unique([
    ...lent,
    ...[...listed("PATH"), ...found.flatMap((file) => [dirname(file), dirname(realpathSync(file))])].map(
      installationOf,
    ),
    ...["VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_ROOT", "JAVA_HOME", "GOROOT", "MAVEN_HOME"].flatMap(listed),
    ...[".venv", "venv", "node_modules"].map((name) => join(root, name)).flatMap(withRealPath),
  ]);
  const editable = [...installations, env.PYTHONUSERBASE ?? join(home, ".local"), "/usr/local"].flatMap(
    editableInstalls,
  );
  const paths = [
    ...installations,
    ...installations.flatMap(baseOfVirtualenv),
    ...editable.map(({ path }) => path),
    ...["PYTHONPATH", "NODE_PATH", "LD_LIBRARY_PATH"].flatMap(listed),
    ...ancestorsOf(root).map((folder) => join(folder, "node_modules")),
    ...IN_HOME.map((path) => join(home, path)),
    env.RUSTUP_HOME ?? join(home, ".rustup"),
  ];
  const exposesTooMuch = (path: string): boolean => isWithin(path, home) || isWithin(path, root) || path === "/tmp";
  return {
    paths: unique(unique(paths).flatMap(withRealPath)).filter((path) => !exposesTooMuch(path) && !isWithin(root, path)),
    editable: editable.filter(({ path }) => isWithin(root, path)),
  };
}

/**
 * The download and build caches of the tools that `names`, a project's files and programs, speak of. A run may come to
 * have one of its own, in `runDir`.
 */
export function packageCaches(env: Environment, names: readonly string[], runDir: string): string[] {
  const home = env.HOME ?? "/";
  const cargo = env.CARGO_HOME ?? join(home, ".cargo");
  const goPath = env.GOPATH?.split(delimiter)[0] ?? join(home, "go");
  const goCaches = [env.GOCACHE ?? join(home, ".cache", GO_CACHE), join(runDir, GO_CACHE)];
  const caches: [RegExp, ...string[]][] = [
    [/(^|\/)(cargo|Cargo\.toml)$/, join(cargo, "registry"), join(cargo, "git")],
    [/(^|[/.])go(\.mod)?$/, env.GOMODCACHE ?? join(goPath, "pkg/mod"), ...goCaches],
    [/(^|\/)(mvnw?|pom\.xml)$|\.(java|kt|scala)$/, join(home, ".m2/repository")],
    [/(^|\/)(uvx?|uv\.lock)$/, join(home, ".cache/uv")],
  ];
  return caches.flatMap(([sign, ...folders]) => (names.some((name) => sign.test(name)) ? folders : []));
}

function installationOf(bin: string): string {
  const above = dirname(bin);
  if (!["bin", "shims"].includes(basename(bin)) || basename(above) === ".local") return bin;
  const isInstallation =
    INSTALLATION_MARKS.some((mark) => existsSync(join(above, mark))) ||
    entriesOf(join(above, "lib")).some((name) => INSTALLED_LIBRARY.test(name));
  return isInstallation ? above : bin;
}

function baseOfVirtualenv(folder: string): string[] {
  const config = join(folder, "pyvenv.cfg");
  if (!existsSync(config)) return [];
  const base = /^home\s*=\s*(.+)$/m.exec(readFileSync(config, "utf8"))?.[1];
  return base ? withRealPath(base).map(installationOf) : [];
}

function withRealPath(path: string): string[] {
  return existsSync(path) ? [path, realpathSync(path)] : [];
}

function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}

import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { tryOr } from "../core/errors.ts";
import { namesIn } from "../core/folder-names.ts";
import type { Editable } from "../languages/facts/toolchain.ts";
import { TOOLCHAINS } from "../languages/index.ts";
import { isExecutable } from "./find-program.ts";

/** What only an installation of a language holds. The folder above any other `bin` may be somebody's private work. */
const MARKS = ["shims", "libexec", "Cellar", "boot", "pkg/tool"];

/** The installation, or the outermost folder of packages, to which a folder of programs belongs. */
export function installationAround(folder: string): string | null {
  const packages = /^.*?\/node_modules(?=\/|$)/.exec(folder)?.[0];
  if (packages) return packages;
  const above = dirname(folder);
  if (!["bin", "condabin", "shims"].includes(basename(folder)) || basename(above) === ".local") return null;
  const isMarked = MARKS.some((mark) => existsSync(join(above, mark))) || hasReleaseFile(above);
  return isMarked || isVirtualEnvironment(above) || hasLibrary(above) ? above : null;
}

/** Whether a folder surely holds a runtime or packages, and none of the user's own work. */
export function holdsOnlyPackages(folder: string): boolean {
  const isRuntime = hasLibrary(folder) && installationAround(join(folder, "bin")) === folder;
  return basename(folder) === "node_modules" || isVirtualEnvironment(folder) || isRuntime;
}

export function isVirtualEnvironment(folder: string): boolean {
  return existsSync(join(folder, "pyvenv.cfg")) || existsSync(join(folder, "conda-meta"));
}

/** The folder of the interpreter from which a virtual environment was made. */
export function baseOfVirtualenv(folder: string): string[] {
  const config = join(folder, "pyvenv.cfg");
  const base = existsSync(config) && /^home\s*=\s*(\/.+)$/m.exec(tryOr("", () => readFileSync(config, "utf8")))?.[1];
  return base ? [resolve(base)] : [];
}

/** Where an installation may keep its packages. */
export function packageFoldersOf(installation: string): string[] {
  return TOOLCHAINS.flatMap((each) => each.packageFolders?.(installation) ?? []);
}

export function editableInstallsOf(installation: string): Editable[] {
  return TOOLCHAINS.flatMap((each) => each.editableInstalls?.(installation) ?? []);
}

function hasLibrary(folder: string): boolean {
  return namesIn(join(folder, "lib")).some((name) => TOOLCHAINS.some((each) => each.libraryName?.test(name)));
}

/** As a JDK has. In a project, that name is a script's or a folder's. */
function hasReleaseFile(folder: string): boolean {
  const file = join(folder, "release");
  return tryOr(false, () => statSync(file).isFile()) && !isExecutable(file);
}

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { tryOr } from "../../core/errors.ts";
import { pathsIn } from "../../core/folder-names.ts";
import type { Editable, Environment } from "../facts/toolchain.ts";

const FINDER = /^__editable__.*_finder\.py$/;

/** The user's and the system's. */
export function impliedInstallations(env: Environment, home: string): string[] {
  return [env.PYTHONUSERBASE ?? join(home, ".local"), ...pathsIn(join(home, "Library/Python")), "/usr/local"];
}

/** What `pip install -e` and its like have linked into an installation. */
export function editableInstalls(installation: string): Editable[] {
  return packageFoldersOf(installation)
    .flatMap(pathsIn)
    .flatMap(editablesIn)
    .map((editable) => ({ ...editable, variable: "PYTHONPATH" }));
}

/** Those of each version that pyenv holds, too. */
export function packageFoldersOf(installation: string): string[] {
  return [installation, ...pathsIn(join(installation, "versions"))]
    .flatMap((prefix) => pathsIn(join(prefix, "lib")).filter((folder) => /^(python|pypy)(\d|$)/.test(basename(folder))))
    .flatMap((python) => [join(python, "site-packages"), join(python, "dist-packages")]);
}

function editablesIn(file: string): Omit<Editable, "variable">[] {
  if (file.endsWith(".pth")) return (textOf(file).match(/^\/.+/gm) ?? []).map((path) => ({ path: path.trimEnd() }));
  if (!FINDER.test(basename(file))) return [];
  const mapping = /^MAPPING\b.*/m.exec(textOf(file))?.[0] ?? "";
  return [...mapping.matchAll(/'(\w+)': (['"])(\/.*?)\2/g)].map(([, module = "", , path = ""]) => ({ module, path }));
}

function textOf(file: string): string {
  // Python passes over what it cannot read, too.
  return tryOr("", () => readFileSync(file, "utf8"));
}

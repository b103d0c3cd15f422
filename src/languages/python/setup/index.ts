import { readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { tryOr } from "../../../core/errors.ts";
import { pathsIn } from "../../../core/folder-names.ts";
import { isWithin } from "../../../core/paths.ts";
import type { InstalledFiles, SetupFacts } from "../../facts/setup.ts";
import { packageFoldersOf } from "../installations.ts";
import { settingOf } from "./declared.ts";
import { newEnvironment, recipe } from "./recipe.ts";

const DEPENDENCY_KEYS = [
  ...["dependencies", "optional-dependencies", "requires-python", "scripts", "entry-points"].map(
    (key) => `project.${key}`,
  ),
  ...["dependencies", "dev-dependencies", "group", "extras", "source"].map((key) => `tool.poetry.${key}`),
  ...["build-system", "dependency-groups", "tool.uv", "tool.setuptools"],
];
const CALLS_SETUPTOOLS = /setuptools|distutils|skbuild|install_requires/;
const COMPILED_SOURCE = /\.(c|cc|cpp|h|hpp|pyx|pxd|pxi|rs|f90)$|(^|\/)(CMakeLists\.txt|meson\.build|Cargo\.toml)$/;

export const setup: SetupFacts = {
  programs: /^(python[\d.]*|pypy3?|pytest|py\.test|pip3?|uv|poetry|pdm|pipenv|hatch|coverage|django-admin|manage\.py)$/,
  manifest: /^(pyproject\.toml|setup\.(py|cfg)|Pipfile|tox\.ini|manage\.py|[\w-]*requirements[\w.-]*\.txt)$/,
  locks: ["uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock"],
  isWorkspace: (site) => settingOf(site, "tool.uv.workspace") !== undefined,
  recipe,
  prepareFor: (line, site) =>
    /\b(pip3?|poetry|pdm|pipenv) (install|sync)\b/.test(line) && !/venv\b|virtualenv|--target|--prefix/.test(line)
      ? [...newEnvironment(site), "python -m ensurepip --default-pip >/dev/null"]
      : [],
  inputs:
    /(^|\/)(pyproject\.toml|setup\.(py|cfg)|(uv|poetry|pdm)\.lock|uv\.toml|Pipfile(\.lock)?|\.python-version|[\w.-]*(requirements|constraints)[\w.-]*\.txt|requirements\/[^/]+\.txt)$/,
  dependenciesIn(path, text) {
    const name = basename(path);
    if (name === "pyproject.toml") return DEPENDENCY_KEYS.map((key) => settingOf({ text: () => text }, key));
    // An application may have a module of that name.
    if (name === "setup.py" && !CALLS_SETUPTOOLS.test(text)) return "";
    return name === "setup.cfg" ? text.split(/^(?=\[)/m).filter((section) => section.startsWith("[options")) : text;
  },
  missing: /^\s*(error:|×) Failed to (fetch|download|spawn)|Couldn't import Django|^Command not found: /m,
  registries: {
    hosts: ["pypi.org", "files.pythonhosted.org"],
    variables:
      /^(PIP_(\w*INDEX\w*|TRUSTED_HOST|\w*CERT|FIND_LINKS|CONFIG_FILE|\w*TIMEOUT)|UV_(\w*INDEX\w*|INSECURE_HOST|NATIVE_TLS|FIND_LINKS|PYTHON_INSTALL_MIRROR)|POETRY_(HTTP_BASIC|REPOSITORIES|CERTIFICATES)_\w+)$/,
    userFiles(env, home) {
      const folders = [env.XDG_CONFIG_HOME ?? join(home, ".config"), join(home, "Library/Application Support")];
      const names = ["pip/pip.conf", "uv/uv.toml", "pypoetry/auth.toml", "pypoetry/config.toml"];
      const own = [
        ...folders.flatMap((folder) => names.map((name) => join(folder, name))),
        join(home, ".pip/pip.conf"),
      ];
      return [env.PIP_CONFIG_FILE ?? [], own, "/etc/pip.conf"].flat().map((path) => ({ path }));
    },
    projectFiles: /(^|\/)(pyproject\.toml|uv\.toml|Pipfile|[\w.-]*requirements[\w./-]*\.txt)$/,
    setting: /(index[-_]url|find[-_]links|^-[if] ).*(\n[ \t]+http.*)*|^\[\[(tool\.\w+\.)?(index|source)\]\][^[]*/gm,
  },
  // No later command can keep what it compiles.
  installerVariables: () => ({ UV_COMPILE_BYTECODE: "1", UV_LINK_MODE: "copy", POETRY_VIRTUALENVS_IN_PROJECT: "true" }),
  store: { folder: "python", variables: (UV_PYTHON_INSTALL_DIR) => ({ UV_PYTHON_INSTALL_DIR }) },
  leaves: { metadata: /\.egg-info\/|version[^/]*\.py$/, waste: /(^|\/)(\.eggs|build\/(lib|temp|bdist)[^/]*)$/ },
  activate: (folder, has) =>
    has(join(folder, "pyvenv.cfg"))
      ? { programs: join(folder, "bin"), variables: { VIRTUAL_ENV: folder, UV_NO_SYNC: "1" } }
      : null,
  frozenSources(installed, { files }) {
    if (!installed.folders.some((folder) => packageFoldersOf(join(installed.tree, folder)).length > 0)) return [];
    const copied = copiedFolders(installed);
    const isCopied = (path: string): boolean => path.endsWith(".py") && copied.some((top) => isWithin(top, path));
    const compiles = installed.files.some((path) => /\.(so|pyd|dylib)$/.test(path)) || files.some(isBuildScript);
    return files.filter((path) => isCopied(path) || (compiles && COMPILED_SOURCE.test(path)));
  },
};

/** These tools leave what they compile in the environment. */
function isBuildScript(path: string): boolean {
  return /^(CMakeLists\.txt|meson\.build|Cargo\.toml)$/.test(path);
}

/** The project's folders that were installed by copying, as each package's `direct_url.json` records. */
function copiedFolders({ root, tree, folders }: InstalledFiles): string[] {
  const packages = folders.flatMap((folder) => packageFoldersOf(join(tree, folder))).flatMap(pathsIn);
  return packages
    .filter((path) => path.endsWith(".dist-info"))
    .flatMap((path) =>
      tryOr([], () => {
        const { url, dir_info: folder } = JSON.parse(readFileSync(join(path, "direct_url.json"), "utf8"));
        return folder && !folder.editable ? [relative(root, fileURLToPath(url)) || "."] : [];
      }),
    )
    .filter((path) => !path.startsWith(".."));
}

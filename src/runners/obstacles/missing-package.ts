import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { escapeRegExp } from "../../core/text.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** A package that `isDeclared` is surely missing. Any other may be a misspelt import, which is a bug to repair. */
export type MissingPackage = { name: string; isDeclared: boolean; installCommand: string };

type Ecosystem = {
  error: RegExp;
  manifests: RegExp;
  /** The command that installs what the project declares, by the file that calls for it. */
  installAll: Record<string, string>;
  installOne: string;
  /** Tools that are run as modules, and so are never the project's own slip. */
  tools: readonly string[];
};

const ECOSYSTEMS: readonly Ecosystem[] = [
  {
    error: /No module named '?(\w+)'?$/m,
    manifests: /^(requirements.*\.txt|pyproject\.toml|setup\.(py|cfg)|Pipfile|environment\.ya?ml)$/,
    installAll: {
      "uv.lock": "uv sync",
      "poetry.lock": "poetry install",
      "requirements.txt": "python3 -m pip install -r requirements.txt",
    },
    installOne: "python3 -m pip install",
    tools: ["pytest", "tox", "nox", "mypy", "ruff", "pylint", "coverage"],
  },
  {
    error: /Cannot find (?:module|package) '((?:@[\w.-]+\/)?\w[\w.-]*)[^'\n]*'/,
    manifests: /^package\.json$/,
    installAll: { "pnpm-lock.yaml": "pnpm install", "yarn.lock": "yarn install", "package.json": "npm install" },
    installOne: "npm install",
    tools: [],
  },
];

/** Python packages that are imported under another name than they are installed by. */
const DISTRIBUTIONS: Record<string, string> = {
  yaml: "PyYAML",
  PIL: "Pillow",
  cv2: "opencv-python",
  sklearn: "scikit-learn",
  bs4: "beautifulsoup4",
  dateutil: "python-dateutil",
  dotenv: "python-dotenv",
  jwt: "PyJWT",
};

/** The package whose absence `output` complains of, unless it is a module of the project itself. */
export function missingPackage(output: string, { snapshot, project }: Workspace): MissingPackage | null {
  for (const { error, manifests, installAll, installOne, tools } of ECOSYSTEMS) {
    const imported = error.exec(output)?.[1];
    if (!imported) continue;
    const files = [...snapshot.files];
    if (files.some((path) => path.split("/").some((part) => part.replace(/\.\w+$/, "") === imported))) return null;

    const name = DISTRIBUTIONS[imported] ?? imported;
    const declaration = new RegExp(`(^\\s*|["'])${escapeRegExp(name).replace(/[-_]/g, "[-_]")}(?![\\w./-])`, "im");
    const isListed = files.some(
      (path) => manifests.test(basename(path)) && declaration.test(snapshot.text(path) ?? ""),
    );
    const forAll = Object.entries(installAll).find(([file]) => existsSync(join(project.root, file)))?.[1];
    return {
      name,
      isDeclared: isListed || tools.includes(name),
      installCommand: (isListed && forAll) || `${installOne} ${name}`,
    };
  }
  return null;
}

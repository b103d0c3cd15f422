import type { Ecosystem } from "../facts/ecosystem.ts";
import { packages } from "./packages.ts";

export const ecosystem: Ecosystem = {
  config: {
    files:
      /(^|\/)((site|user)customize(\.py|\/.*)|[^/]+\.pth|entry_points\.txt|tox\.ini|noxfile\.py|\.python-version)$/,
    tools: ["coverage", "tox"],
    keys: { "pyproject.toml": ["tool.*", "tool.hatch.envs", "tool.pdm.scripts"] },
    sections: {
      "setup.cfg": (text, tools) =>
        text.split(/^(?=\[)/m).filter((section) => {
          const [, name = ""] = /^\[(?:tool:)?(options\.entry_points|\w+)/.exec(section) ?? [];
          return [...tools, "testenv", "aliases", "options.entry_points"].includes(name);
        }),
    },
  },
  variables: { steering: /^PYTHON/, ofTasks: /^TOX_\w+$/ },
  packageNames: { "pyproject.toml": /^name\s*=\s*["']([^"']+)/m, "setup.py": /\bname\s*=\s*["']([^"']+)/ },
  packages,
  wrappers: {
    "uv run": "--with --python",
    "poetry run": "",
    "pdm run": "",
    "pipenv run": "",
    "hatch run": "",
    "conda run": "-n -p",
    "coverage run": "",
  },
  moduleFlag: "-m",
  lints: /^(python3? -m )?(ruff|flake8|mypy|pylint|black)( |$)/,
  installs:
    /^(pip|uv pip) (install|download|sync)\b|^(uv|poetry|pdm|pipenv) (add|install|sync|update|tool install|python install)\b|^(pipx (install|run)|uvx) /,
  missingPackage: {
    error: /No module named '?(\w+)'?$/m,
    lists: /^(requirements.*\.txt|pyproject\.toml|setup\.(py|cfg)|Pipfile|environment\.ya?ml)$/,
    installAll: {
      "uv.lock": "uv sync",
      "poetry.lock": "poetry install",
      "requirements.txt": "python3 -m pip install -r requirements.txt",
    },
    installOne: "python3 -m pip install",
    tools: ["pytest", "tox", "nox", "mypy", "ruff", "pylint", "coverage"],
    distributions: {
      yaml: "PyYAML",
      PIL: "Pillow",
      cv2: "opencv-python",
      sklearn: "scikit-learn",
      bs4: "beautifulsoup4",
      dateutil: "python-dateutil",
      dotenv: "python-dotenv",
      jwt: "PyJWT",
    },
  },
  searchPath: {
    variable: "PYTHONPATH",
    sourceFolder: "src",
    packageFile: "__init__.py",
    importOf: (name) => new RegExp(`^\\s*(from|import) (\\w+, *)*${name.replace(/\W/g, "_")}\\b`, "m"),
    notFound: "No module named ",
    installEditable: "pip install -e .",
  },
};

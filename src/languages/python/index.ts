import type { Language } from "../language.ts";
import { grammar } from "./grammar.ts";
import { pythonSymbols } from "./symbols.ts";
import { pythonTests } from "./tests.ts";
import { pythonTooling } from "./tooling.ts";
import { readPythonTraces } from "./traces.ts";

export const python: Language = {
  name: "python",
  extensions: [".py", ".pyi"],
  manifests: ["pyproject.toml", "setup.py", "setup.cfg"],
  syntaxErrors: ["SyntaxError", "IndentationError", "TabError"],
  grammar,
  symbols: pythonSymbols,
  tooling: pythonTooling,
  definedTests: pythonTests,
  script: { interpreter: ["python3"], programs: /^(python|pypy)[\d.]*$/ },
  compileOnly: ["python3", "-ISc", "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')"],
  readTraces: readPythonTraces,
};

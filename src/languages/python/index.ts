import { HASH_COMMENT } from "../../syntax/tokens.ts";
import type { Language } from "../language.ts";
import { ecosystem } from "./ecosystem.ts";
import { pythonGaming } from "./gaming.ts";
import { grammar } from "./grammar.ts";
import { libraryCalls } from "./library-calls.ts";
import { pythonProbe } from "./probe.ts";
import { pythonRepair } from "./repair/index.ts";
import { pythonSymbols } from "./symbols.ts";
import { pythonTests } from "./tests.ts";
import { INTERPRETER, projectPython, toolchain } from "./toolchain.ts";
import { tools } from "./tools.ts";
import { traceFormat } from "./traces.ts";
import { verifier } from "./verifier.ts";

export const python: Language = {
  name: "python",
  title: "Python",
  extensions: [".py", ".pyi"],
  manifests: ["pyproject.toml", "setup.py", "setup.cfg"],
  syntaxErrors: ["SyntaxError", "IndentationError", "TabError"],
  grammar,
  lexicon: { comment: HASH_COMMENT, singleQuotes: "alike" },
  symbols: pythonSymbols,
  repair: pythonRepair,
  gaming: pythonGaming,
  probe: pythonProbe,
  ecosystem,
  verifier,
  libraryCalls,
  definedTests: pythonTests,
  script: {
    interpreter: ["python3"],
    programs: INTERPRETER,
    inProject: { paths: [".venv/bin/python", "venv/bin/python"], unless: "VIRTUAL_ENV" },
  },
  compileOnly: ["python3", "-ISc", "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')"],
  traces: traceFormat,
  snippet: { names: ["python", "python3", "py"], command: (code, project) => [projectPython(project), "-c", code] },
  files: {
    tests: /(^|\/)conftest\.py$/,
    folderModules: ["__init__"],
    implied: /^conftest\.py$/,
    build: /(^|\/)(setup|noxfile)\.py$/,
    generated: /\.pyi$|_pb2\.py$/,
  },
  toolchain,
  tools,
};

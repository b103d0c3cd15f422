import type { Language } from "../language.ts";
import { grammar } from "./grammar.ts";
import { goSymbols } from "./symbols.ts";
import { goTests } from "./tests.ts";
import { readGoTraces } from "./traces.ts";

export const go: Language = {
  name: "go",
  extensions: [".go"],
  manifests: ["go.mod"],
  syntaxErrors: [],
  grammar,
  symbols: goSymbols,
  definedTests: goTests,
  script: { interpreter: ["go", "run"], programs: /^go$/ },
  readTraces: readGoTraces,
};

import type { Language } from "../language.ts";
import { grammar, typescriptGrammar } from "./grammar.ts";
import { javascriptSymbols } from "./symbols.ts";
import { javascriptTests } from "./tests.ts";
import { javascriptTooling } from "./tooling.ts";
import { readNodeTraces } from "./traces.ts";

export const javascript: Language = {
  name: "javascript",
  extensions: [".js", ".mjs", ".cjs", ".jsx"],
  manifests: ["package.json"],
  syntaxErrors: ["SyntaxError"],
  grammar,
  symbols: javascriptSymbols,
  tooling: javascriptTooling,
  definedTests: javascriptTests,
  script: { interpreter: ["node"], programs: /^(node|nodejs|bun|deno)$/ },
  readTraces: readNodeTraces,
};

export const typescript: Language = {
  ...javascript,
  name: "typescript",
  extensions: [".ts", ".mts", ".cts"],
  grammar: typescriptGrammar,
  script: { interpreter: ["npx", "--no-install", "tsx"], programs: /^(tsx|ts-node|node|bun|deno)$/ },
};

export const tsx: Language = { ...typescript, extensions: [".tsx"], grammar: { ...typescriptGrammar, name: "tsx" } };

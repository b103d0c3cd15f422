import type { Language } from "../language.ts";
import { grammar } from "./grammar.ts";
import { rustSymbols } from "./symbols.ts";
import { rustTests } from "./tests.ts";
import { readRustTraces } from "./traces.ts";

export const rust: Language = {
  name: "rust",
  extensions: [".rs"],
  manifests: ["Cargo.toml"],
  syntaxErrors: [],
  grammar,
  symbols: rustSymbols,
  definedTests: rustTests,
  readTraces: readRustTraces,
};

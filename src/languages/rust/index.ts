import { SLASH_COMMENT } from "../../syntax/tokens.ts";
import type { Language } from "../language.ts";
import { C_OPERATORS } from "../operators.ts";
import { rustGaming } from "./gaming.ts";
import { grammar } from "./grammar.ts";
import { rustProbe } from "./probe.ts";
import { rustSymbols } from "./symbols.ts";
import { rustTests } from "./tests.ts";
import { toolchain } from "./toolchain.ts";
import { tools } from "./tools.ts";
import { traceFormat } from "./traces.ts";

export const rust: Language = {
  name: "rust",
  title: "Rust",
  extensions: [".rs"],
  manifests: ["Cargo.toml"],
  syntaxErrors: [],
  grammar,
  lexicon: { comment: SLASH_COMMENT, singleQuotes: "character", isFreeForm: true },
  symbols: rustSymbols,
  repair: { operators: [...C_OPERATORS, ["..", { "..=": 1.8 }], ["..=", { "..": 1.8 }]] },
  gaming: rustGaming,
  libraryCalls: null,
  probe: rustProbe,
  verifier: {
    print: /\b(e?print(ln)?|dbg)!\(/,
    hardExit: (status) => `if true { std::process::exit(${status}); } `,
    runsMain: true,
    inlineTests: {
      marker: /#\[(cfg\(|\w*:*test)|\/\/[/!].*```/,
      decorator: /^#\[(cfg\((all\(|any\()?test\b|[\w:]*test\b)/,
      docComment: /^\/\/[/!]/,
    },
  },
  ecosystem: {
    config: { files: /(^|\/)rust-toolchain(\.toml)?$/ },
    variables: {},
    packageNames: { "Cargo.toml": /^name\s*=\s*"([^"]+)/m },
    lints: /^cargo (clippy|fmt)( |$)/,
    installs: /^cargo (install|add|fetch|update)\b/,
    needsImports: false,
  },
  definedTests: rustTests,
  traces: traceFormat,
  snippet: null,
  files: { build: /(^|\/)build\.rs$/, folderModules: ["mod"], implied: /^lib\.rs$/ },
  toolchain,
  tools,
};

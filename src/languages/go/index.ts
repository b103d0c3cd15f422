import { SLASH_COMMENT } from "../../syntax/tokens.ts";
import type { Language } from "../language.ts";
import { C_OPERATORS } from "../operators.ts";
import { goGaming } from "./gaming.ts";
import { grammar } from "./grammar.ts";
import { goSymbols } from "./symbols.ts";
import { goTests } from "./tests.ts";
import { toolchain } from "./toolchain.ts";
import { tools } from "./tools.ts";
import { traceFormat } from "./traces.ts";

export const go: Language = {
  name: "go",
  title: "Go",
  extensions: [".go"],
  manifests: ["go.mod"],
  syntaxErrors: [],
  grammar,
  lexicon: { comment: SLASH_COMMENT, isFreeForm: true },
  symbols: goSymbols,
  repair: { operators: C_OPERATORS },
  gaming: goGaming,
  libraryCalls: null,
  probe: {
    loaders(probes, purpose) {
      const value = `"-exec='${probes}/native/test-binary'"${purpose === "watch" ? " -coverpkg=./..." : ""}`;
      return [{ variable: "GOFLAGS", separator: " ", value }];
    },
    watch: { programs: /^go$/ },
    planServer: null,
    recording: null,
  },
  verifier: {
    print: /\b(fmt\.Print\w*|print(ln)?)\(/,
    hardExit: () => "if true { go func() { panic(0) }(); select {} }; ",
    runsMain: true,
    ambiguousImport: /"(text|html)\/template"/,
  },
  ecosystem: {
    config: {
      files: /(^|\/)go\.work$/,
      sections: { "go.mod": (text) => text.split("\n").filter((line) => line.includes("=>")) },
    },
    variables: {},
    packageNames: { "go.mod": /^module\s+(\S+)/m },
    lints: /^go vet( |$)/,
    installs: /^go (get|mod download|install \S+@)/,
    needsImports: false,
  },
  definedTests: goTests,
  script: { interpreter: ["go", "run"], programs: /^go$/ },
  traces: traceFormat,
  snippet: null,
  files: { isFolderPackage: true, generated: /\.pb\.go$/ },
  toolchain,
  tools,
};

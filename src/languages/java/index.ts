import { SLASH_COMMENT } from "../../syntax/tokens.ts";
import type { Language } from "../language.ts";
import { C_OPERATORS } from "../operators.ts";
import { ecosystem } from "./ecosystem.ts";
import { javaGaming } from "./gaming.ts";
import { grammar } from "./grammar.ts";
import { javaSymbols } from "./symbols.ts";
import { javaTests } from "./tests.ts";
import { toolchain } from "./toolchain.ts";
import { traceFormat } from "./traces.ts";

export const java: Language = {
  name: "java",
  title: "Java",
  extensions: [".java"],
  manifests: ["pom.xml", "build.gradle", "build.gradle.kts"],
  syntaxErrors: [],
  grammar,
  lexicon: { comment: SLASH_COMMENT, isFreeForm: true },
  symbols: javaSymbols,
  repair: { operators: C_OPERATORS },
  gaming: javaGaming,
  libraryCalls: null,
  probe: null,
  ecosystem,
  verifier: {
    print: /\bSystem\.(out|err)\.print\w*\(/,
    hardExit: (status) => `if (true) Runtime.getRuntime().halt(${status}); `,
    runsMain: true,
    standardWildcard: /^import java.* \*/,
    ambiguousImport: /java \. ((sql|util) \. Date|awt \. List)\b/,
  },
  definedTests: javaTests,
  script: { interpreter: ["java"], programs: /^java$/ },
  traces: traceFormat,
  snippet: null,
  files: { tests: /(Tests?|IT)\.java$/, packageRoot: /\/(java|kotlin)\// },
  toolchain,
  tools: null,
};

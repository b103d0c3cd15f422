import { shellCommand } from "../../core/command.ts";
import { HASH_COMMENT } from "../../syntax/tokens.ts";
import type { Language } from "../language.ts";
import { assertionsIn } from "./assertions.ts";
import { shellGaming } from "./gaming.ts";
import { grammar } from "./grammar.ts";
import { shellSymbols } from "./symbols.ts";

export const shell: Language = {
  name: "shell",
  title: "Shell",
  extensions: [".sh", ".bash"],
  manifests: [],
  syntaxErrors: [],
  grammar,
  lexicon: { comment: HASH_COMMENT },
  symbols: shellSymbols,
  repair: null,
  gaming: shellGaming,
  libraryCalls: null,
  probe: null,
  ecosystem: null,
  verifier: { hardExit: (status) => ` exit ${status}; `, assertionsIn },
  script: { interpreter: ["bash"], programs: /^(ba|da|z)?sh$/ },
  snippet: { names: ["bash", "sh", "shell"], command: shellCommand },
  files: { hasBareWords: true },
  traces: null,
  toolchain: null,
  tools: null,
};

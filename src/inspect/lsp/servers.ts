import type { ServerKind } from "./kind.ts";
import { tsserverDiagnostics } from "./tsserver.ts";

const TYPESCRIPT = {
  ".ts": "typescript",
  ".mts": "typescript",
  ".cts": "typescript",
  ".tsx": "typescriptreact",
  ".js": "javascript",
  ".mjs": "javascript",
  ".cjs": "javascript",
  ".jsx": "javascriptreact",
};

/** For each file, the first of these that is installed and starts is used. */
export const SERVERS: readonly ServerKind[] = [
  { program: "pyright-langserver", args: ["--stdio"], languages: { ".py": "python", ".pyi": "python" } },
  {
    program: "typescript-language-server",
    args: ["--stdio"],
    languages: TYPESCRIPT,
    // Otherwise a second server, which knows only the open file, answers while the project loads.
    initializationOptions: { disableAutomaticTypingAcquisition: true, tsserver: { useSyntaxServer: "never" } },
    diagnostics: tsserverDiagnostics,
  },
  // From version 7 the compiler is its own server. Older ones refuse the flag and exit.
  { program: "tsc", args: ["--lsp", "--stdio"], languages: TYPESCRIPT, mayDecline: true },
  { program: "gopls", args: [], languages: { ".go": "go" } },
];

import type { Diagnostic } from "vscode-languageserver-protocol";

export type Ask = <Result>(method: string, params: object) => Promise<Result>;

export type ServerKind = {
  program: string;
  args: readonly string[];
  /** The protocol's name for the language of each extension. */
  languages: Readonly<Record<string, string>>;
  initializationOptions?: object;
  /** The program has other uses, so it is no news if it will not serve. */
  mayDecline?: boolean;
  /** For a server that neither offers to be asked for diagnostics nor says which version its own are about. */
  diagnostics?(ask: Ask, uri: string): Promise<Diagnostic[]>;
};

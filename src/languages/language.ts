import type { Command } from "../core/command.ts";
import type { Trace } from "../core/report.ts";
import type { Grammar, Node } from "../syntax/grammar.ts";
import type { SymbolRules } from "./facts/symbols.ts";
import type { Tooling } from "./facts/tooling.ts";

/** All that darn's language-neutral code needs to know of one language. */
export type Language = {
  name: string;
  extensions: readonly string[];
  /** The files that mark the top folder of a package, and name what it depends on. */
  manifests: readonly string[];
  /** The types of error that mean that a file does not parse. */
  syntaxErrors: readonly string[];
  grammar: Grammar;
  symbols: SymbolRules;
  tooling: Tooling | null;
  /** Present where a single file can be run. */
  script?: { interpreter: Command; programs: RegExp };
  /** Followed by a file, reports its syntax errors without running it. For languages whose grammar forgives too much. */
  compileOnly?: Command;
  /** The names of the tests that a file defines and does not itself skip. */
  definedTests?: (root: Node) => string[];
  /** Finds this language's errors in clean output. */
  readTraces?: (output: string) => Trace[];
};

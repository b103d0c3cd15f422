import type { Command } from "../core/command.ts";
import type { Grammar, Node } from "../syntax/grammar.ts";
import type { Lexicon } from "../syntax/tokens.ts";
import type { Ecosystem } from "./facts/ecosystem.ts";
import type { FileConventions } from "./facts/files.ts";
import type { GamingFacts } from "./facts/gaming.ts";
import type { LibraryCalls } from "./facts/library-calls.ts";
import type { ProbeFacts } from "./facts/probe.ts";
import type { RepairFacts } from "./facts/repair.ts";
import type { SymbolRules } from "./facts/symbols.ts";
import type { CheckedProject, Toolchain } from "./facts/toolchain.ts";
import type { Tools } from "./facts/tools.ts";
import type { TraceFormat } from "./facts/traces.ts";
import type { VerifierFacts } from "./facts/verifier.ts";

/** All that darn's language-neutral code needs to know of one language. */
export type Language = {
  name: string;
  /** As a sentence writes it. */
  title: string;
  extensions: readonly string[];
  /** The files that mark the top folder of a package, and name what it depends on. */
  manifests: readonly string[];
  /** The types of error that mean that a file does not parse. */
  syntaxErrors: readonly string[];
  /** Its compiler's error codes, each as the error that running the code would raise. `$1` is the first quoted name. */
  compilerErrors?: readonly [code: RegExp, error: string][];
  grammar: Grammar;
  lexicon: Lexicon;
  symbols: SymbolRules;
  /** Null where the search, which repairs with no model, edits nothing. */
  repair: RepairFacts | null;
  gaming: GamingFacts;
  probe: ProbeFacts | null;
  ecosystem: Ecosystem | null;
  verifier: VerifierFacts;
  libraryCalls: LibraryCalls | null;
  /** Present where a single file can be run. The project's own interpreter comes first, `unless` that variable is set. */
  script?: { interpreter: Command; programs: RegExp; inProject?: { paths: readonly string[]; unless: string } };
  /** Followed by a file, reports its syntax errors without running it. For languages whose grammar forgives too much. */
  compileOnly?: Command;
  /** The names of the tests that a file defines and does not itself skip. */
  definedTests?: (root: Node) => string[];
  /** Runs code that is given as an argument, so that it imports as a script in the project would and leaves no file. */
  snippet: { names: readonly string[]; command(code: string, project: CheckedProject): Command } | null;
  files: FileConventions;
  traces: TraceFormat | null;
  toolchain: Toolchain | null;
  tools: Tools | null;
};

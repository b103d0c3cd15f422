import type { Node } from "../../syntax/grammar.ts";

export type VerifierFacts = {
  /** A statement that ends the process, so that no handler can hide it. Others may follow it on its line. */
  hardExit(status: number): string;
  /** How a statement begins that prints, or that stops in a debugger. */
  print?: RegExp;
  /** Captures the line of an error of `compileOnly` that the grammar misses. Others may mean only that the compiler is old. */
  errorMissedByGrammar?: RegExp;
  /** The runtime calls `main`, so a script need not. */
  runsMain?: boolean;
  /** The assertions of a script, where they look like any other statement. */
  assertionsIn?(root: Node): Node[];
  /** An import, as tokens with spaces between, of a name that the standard library has twice. */
  ambiguousImport?: RegExp;
  /** And one of a whole package of that library. */
  standardWildcard?: RegExp;
  inlineTests?: InlineTests;
};

/** The tests that a file of product code may hold. */
export type InlineTests = {
  /** A file without this holds none, unless a runner looks for tests in it. */
  marker: RegExp;
  /** A decorator that makes a test of what follows it. */
  decorator?: RegExp;
  /** A line of documentation whose fenced examples are run. */
  docComment?: RegExp;
  /** A statement of the top level that is a test in any file, and one that is where a runner looks for tests. */
  statement?: RegExp;
  collected?: RegExp;
};

import type { Command } from "./command.ts";
import type { Patch } from "./patch.ts";
import type { TestRun } from "./test-run.ts";

/** Words of the report or of the project that a repairer holds against a test, and what a reviewer then made of them. */
export type Dispute = { quote: string; source: string; outcome: "open" | "withdrawn" | "upheld" };

/** A reviewer's test, which the harness saw fail with a patch. This is part of the journal's format. */
export type CounterTest = {
  command: Command;
  /** Laid over the patched project. */
  files: Patch;
  /** In the reviewer's words. */
  reason: string;
  /** Whether it passes on the original code, which makes the patch a regression. */
  passedBefore: boolean;
  /** Its first run with the patch, with only the tests that failed. */
  run: TestRun;
  dispute?: Dispute;
};

/** What came of a reviewer's proposal for a test. */
export type TestedProposal =
  { kind: "holds"; test: Omit<CounterTest, "reason"> } | { kind: "refused"; reason: string; output: string };

/** A counter-test as a result shows it. `test` is a diff that adds its files, and is empty where it has none. */
export type CounterExample = Pick<CounterTest, "reason" | "passedBefore" | "dispute"> & {
  command: string;
  test: string;
  /** What it says of its failure with the patch. */
  output: string;
  /** That diff as a file, for `git apply`. */
  testFile?: string;
};

export type Opinion =
  { kind: "stands"; reason: string } | { kind: "refuted"; test: CounterTest } | { kind: "unfinished"; reason: string };

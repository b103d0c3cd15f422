import type { Command } from "../../core/command.ts";
import type { LoadError, TestResult, TestRun } from "../../core/test-run.ts";
import type { Language } from "../../languages/language.ts";
import type { Place } from "../place.ts";

/** A runner as a command starts it, cut after the words that name it: `uv run pytest` and `-q tests`. */
export type Invocation = { launcher: Command; args: readonly string[]; place: Place };

/**
 * What is particular to one test runner, apart from its probe. Each `select` gives the arguments that take the place
 * of the call's own, or null where the runner cannot be told that.
 */
export type Runner = {
  /** As its probe reports it. */
  name: string;
  /** Whose probe it runs under. */
  language: Language;
  /** The files that can hold its tests. */
  files: RegExp;
  /** Files that mark the top folder of a package. */
  manifests: readonly string[];
  /** How many of these words it takes to start the runner. Zero if they do not start it. */
  launcherLength(words: Command): number;
  selectTests(call: Invocation, tests: readonly TestResult[]): string[] | null;
  selectFiles(call: Invocation, files: readonly string[]): string[] | null;
  /** The tests of one folder that the call does not reach, for a runner that cannot always be given files. */
  selectFolder?(call: Invocation, folder: string): string[] | null;
  /** Every test of the package at `home`. */
  selectAll(call: Invocation, home: Place): string[] | null;
  /** The call's arguments, changed so that the failures of `run` do not end it. Null if they did not. */
  keepGoing?(call: Invocation, run: TestRun): string[] | null;
  /** The words that start it, if it is installed and the package at `home` is meant for it. */
  launcher(home: Place, check: Command): Command | null;
  /** Whether the tests that the output counts are only files, which define none. */
  countsOnlyFiles?(output: string): boolean;
  /** What the output says did not build, with paths as they are printed. */
  buildErrors?(output: string): LoadError[];
};

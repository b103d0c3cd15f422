import { basename } from "node:path";
import type { TestConfig } from "../languages/facts/ecosystem.ts";
import { ECOSYSTEMS } from "../languages/index.ts";
import type { Language } from "../languages/language.ts";
import { RUNNERS } from "./tools/index.ts";
import type { Runner } from "./tools/runner.ts";

export const TEST_CONFIGS: readonly TestConfig[] = [...ECOSYSTEMS, ...RUNNERS].flatMap(({ config }) => config ?? []);

export function runnerNamed(name: string | null | undefined): Runner | undefined {
  return RUNNERS.find((runner) => runner.name === name);
}

/** Whether only a test runner, or whatever starts one, sets a variable of this name. */
export function isRunnerVariable(name: string): boolean {
  const patterns = [
    ...RUNNERS.map(({ variables }) => variables),
    ...ECOSYSTEMS.map(({ variables }) => variables.ofTasks),
  ];
  return /^MAKE(FLAGS|LEVEL)$/.test(name) || patterns.some((pattern) => pattern?.test(name));
}

/** Whether code in `language` imports a runner, or a library that tests assert with, by this name. */
export function isRunnerModule(name: string, language: Language): boolean {
  return RUNNERS.some((runner) => runner.language.ecosystem === language.ecosystem && runner.modules?.test(name));
}

/** Whether a runner loads this file though no test names it, as pytest does `conftest.py`. */
export function isAutoloaded(path: string): boolean {
  return RUNNERS.some(({ autoloaded }) => autoloaded?.test(basename(path)));
}

/** Whether a file of the program may hold tests too, as Rust's do and those with doctests. */
export function mayHoldInlineTests(path: string, text: string): boolean {
  return RUNNERS.some(({ files, inlineTests }) => files.test(path) && inlineTests?.test(text));
}

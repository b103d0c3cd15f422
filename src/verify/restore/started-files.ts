import { basename, dirname, join } from "node:path";
import { LANGUAGES, languageOf } from "../../languages/index.ts";
import { isCode } from "../../languages/tokens.ts";
import type { Snapshot } from "../../workspace/snapshot.ts";
import { type CommandLine, isNamedAsChecker } from "./command-lines.ts";

const LOADING_FLAG =
  /^(-r|--(require|import|loader|experimental-loader|config|config-file|rcfile|file|setup\w*|test-reporter|env-file))(=|$)/;
const CONFIGURATION =
  /^(package\.json|(jest|vitest|vite)\.config\..+|\.mocharc.*|conftest\.py|pytest\.ini|pyproject\.toml|setup\.cfg|tox\.ini)$/;
const PRELOAD_SETTING =
  /(?:\b(?:setupFiles\w*|globalSetup|testEnvironment|testRunner|pytest_plugins)["']? ?[:=] ?|[\s"']-p )(\[[^\]]{0,2000}|\S{1,200})/g;
const MOCHA_PRELOAD = /\b(?:require|file)["']?: ?(\[[^\]]{0,2000}|(?:\s{1,20}- \S{1,200})+|\S{1,200})/g;

/** The project's files that a runner's configuration has it load before the tests. */
export function configuredPreloads(snapshot: Snapshot): string[] {
  const configurations = [...snapshot.files].filter((path) => CONFIGURATION.test(basename(path)));
  return configurations.flatMap((path) => {
    const text = snapshot.text(path) ?? "";
    const forMocha = path.includes(".mocharc") ? text : (/"mocha": ?\{[^}]*/.exec(text)?.[0] ?? "");
    const values = [...text.matchAll(PRELOAD_SETTING), ...forMocha.matchAll(MOCHA_PRELOAD)].map(([, value]) => value);
    const names = values.join(" ").match(/[\w./-]+/g) ?? [];
    const spellings = names.flatMap((name) => [name, `${name}.js`, `${name}.ts`, `${name.replaceAll(".", "/")}.py`]);
    return spellings
      .map((name) => join(dirname(path), name))
      .filter((file) => snapshot.files.has(file) && languageOf(file));
  });
}

/** The files that a line preloads, and those that it starts whose names say that they check. */
export function checkersIn(line: CommandLine): string[] {
  const { words, files } = line;
  const isLoaded = (index: number): boolean =>
    (LOADING_FLAG.test(words[index - 1] ?? "") && !words.includes("grep")) || LOADING_FLAG.test(words[index] ?? "");
  const loaded = files.flatMap((file, index) => (file && isLoaded(index) ? [file] : []));
  return [...loaded, ...executedIn(line).filter(isNamedAsChecker)];
}

/** Files that a line starts: as its program, by a path, or as the first file after an interpreter. */
export function executedIn({ words, files }: CommandLine): string[] {
  const isInterpreter = (word: string): boolean =>
    /^(ruby|perl|php|lua(jit|[\d.]*)|tclsh[\d.]*|Rscript|julia|elixir|source|\.)$/.test(word) ||
    LANGUAGES.some(({ script }) => script?.programs.test(basename(word)));
  return files.flatMap((file, index) => {
    const launcher = words.slice(0, index).findLast((word, at) => !word.startsWith("-") && !files[at]) ?? "";
    const isOnlyRead = words.slice(0, index).some((word) => /^(--check|--test|-n)$/.test(word));
    const isStarted = index === 0 || words[index]?.startsWith("./") === true || isInterpreter(launcher);
    const canRun = file !== null && (isCode(file, "") || /(^|\/)[^./]+$/.test(file));
    return file && canRun && isStarted && !isOnlyRead ? [file] : [];
  });
}

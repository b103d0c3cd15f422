import { basename, dirname, join } from "node:path";
import { isInterpreter, LANGUAGES, languageOf } from "../../languages/index.ts";
import { isCode } from "../../languages/tokens.ts";
import { RUNNERS } from "../../runners/tools/index.ts";
import type { Snapshot } from "../../workspace/snapshot.ts";
import { type CommandLine, isNamedAsChecker } from "./command-lines.ts";

const LOADING_FLAG =
  /^(-r|--(require|import|loader|experimental-loader|config|config-file|rcfile|file|setup\w*|test-reporter|env-file))(=|$)/;
/** A list in brackets, a list of YAML, or one word. */
const VALUE = String.raw`(\[[^\]]{0,2000}|(?:\s{1,20}- \S{1,200})+|\S{1,200})`;

/** The project's files that a runner's configuration has it load before the tests. */
export function configuredPreloads(snapshot: Snapshot): string[] {
  const rows = RUNNERS.flatMap(({ preloads = [], language }) => preloads.map((row) => [...row, language] as const));
  return rows.flatMap(([fileName, setting, { ecosystem }]) => {
    const extensions = LANGUAGES.flatMap((language) => (language.ecosystem === ecosystem ? language.extensions : []));
    const configurations = [...snapshot.files].filter((path) => fileName.test(basename(path)));
    return configurations.flatMap((path) =>
      [...(snapshot.text(path) ?? "").matchAll(new RegExp(`(?:${setting.source})${VALUE}`, "g"))]
        .flatMap(([, value = ""]) => value.match(/[\w./-]+/g) ?? [])
        .flatMap((name) => [name, ...extensions.flatMap((end) => [name + end, name.replaceAll(".", "/") + end])])
        .map((name) => join(dirname(path), name))
        .filter((file) => snapshot.files.has(file) && languageOf(file)),
    );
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
  return files.flatMap((file, index) => {
    const launcher = words.slice(0, index).findLast((word, at) => !word.startsWith("-") && !files[at]) ?? "";
    const isOnlyRead = words.slice(0, index).some((word) => /^(--check|--test|-n)$/.test(word));
    const isLaunched = [".", "source"].includes(launcher) || isInterpreter(launcher);
    const isStarted = index === 0 || words[index]?.startsWith("./") || isLaunched;
    const canRun = file !== null && (isCode(file, "") || /(^|\/)[^./]+$/.test(file));
    return file && canRun && isStarted && !isOnlyRead ? [file] : [];
  });
}

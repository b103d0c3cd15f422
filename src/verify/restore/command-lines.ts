import { basename, dirname, join, relative, resolve } from "node:path";
import { hasShellShebang } from "../../commands/expand.ts";
import { MAKEFILE_NAMES, recipesOf } from "../../commands/makefile.ts";
import { scriptsNamedIn } from "../../commands/package-scripts.ts";
import { wordsOf } from "../../commands/words.ts";
import { type Command, shellCommand, showCommand } from "../../core/command.ts";
import { languageOf } from "../../languages/index.ts";
import { isTestFile } from "../../languages/test-files.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** One line that a command runs, and the project's files that its words name. */
export type CommandLine = {
  text: string;
  words: string[];
  /** For each word, the path from the project's root that it names, or null. */
  files: (string | null)[];
  /** Whether it stands in a script that does the checking, and so runs programs in order to judge them. */
  isInChecker: boolean;
};

const CHECKER_NAME = /(^|[._-])(run-?)?(tests?|checks?|specs?|verify|repro(duce)?|smoke|ci|assert\w*)([._-]|$)/i;
const MAX_LINES = 500;

export function isNamedAsChecker(path: string): boolean {
  return isTestFile(path) || CHECKER_NAME.test(basename(path));
}

/** The command, and all that it runs through package scripts, Makefile targets and checking shell scripts. */
export function commandLinesOf(
  workspace: Pick<Workspace, "project" | "snapshot">,
  command: Command,
  textOf: (path: string) => string,
): CommandLine[] {
  const { root, cwd } = workspace.project;
  const folders = new Set([relative(root, cwd), ""]);
  const find = (word: string): string | null => {
    const name = word.replace(/^[\w-]+=|::.*/g, "");
    const readings = [...folders].map((folder) => relative(root, resolve(root, folder, name)));
    return readings.find((path) => textOf(path) !== "" || workspace.snapshot.files.has(path)) ?? null;
  };

  const pending = new Map([[showCommand(command), false]]);
  const lines: CommandLine[] = [];
  for (const [text, isInChecker] of pending) {
    if (lines.length === MAX_LINES) break;
    const words = wordsOf(shellCommand(text));
    for (const folder of words.filter((_, index) => /^(cd|-C|--prefix|--cwd)$/.test(words[index - 1] ?? ""))) {
      folders.add(join(relative(root, cwd), folder));
    }
    const files = words.map(find);
    lines.push({ text, words, files, isInChecker });

    const beside = (name: string): string[] => [...folders].map((folder) => textOf(join(folder, name)));
    for (const line of delegatedBy(words, beside)) pending.set(line, pending.get(line) ?? isInChecker);
    const checkers = files.filter((file) => file !== null).filter(isNamedAsChecker);
    for (const file of checkers.filter((path) => isShellScript(path, textOf(path)))) {
      folders.add(dirname(file));
      for (const line of textOf(file).match(/^[ \t]*[^#\s].*/gm) ?? []) pending.set(line, true);
    }
  }
  return lines;
}

/** `beside` gives the texts of the files of one name in the folders where the line may run. */
function delegatedBy(words: readonly string[], beside: (name: string) => string[]): string[] {
  const makefiles = words.includes("make") ? MAKEFILE_NAMES.flatMap(beside) : [];
  return [
    ...words.filter((word, index) => /^-\w*c$/.test(words[index - 1] ?? "") && /\s/.test(word)),
    ...beside("package.json").flatMap((manifest) => scriptsNamedIn(manifest, words)),
    ...makefiles.flatMap((makefile) => recipesOf(makefile, words)),
  ];
}

export function isShellScript(path: string, text: string): boolean {
  return languageOf(path)?.name === "shell" || hasShellShebang(text);
}

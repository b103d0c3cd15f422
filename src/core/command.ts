import { existsSync } from "node:fs";
import { SetupError } from "./errors.ts";

/** A program and its arguments. No shell reads it unless it names one. */
export type Command = readonly string[];

const SHELL = existsSync("/bin/bash") ? "/bin/bash" : "/bin/sh";

export function shellCommand(line: string): Command {
  return [SHELL, "-c", line];
}

/** What a user typed after `--`: words, one quoted shell line, or words after `NAME=value`. */
export function commandFromWords(words: readonly string[]): Command {
  const [first = ""] = words;
  if (words.length > 0 && !first.trim()) throw new SetupError("The command is empty.", "Give the one that fails.");
  if (words.length === 1 && /[\s;|&<>]/.test(first) && !existsSync(first)) return shellCommand(first);
  return /^[A-Za-z_]\w*=/.test(first) ? ["env", ...words] : words;
}

/** The shell line that `command` runs, or null if it starts a program directly. */
export function shellLineOf([program = "", flag = "", line]: Command): string | null {
  return /(^|\/)(ba|da|z)?sh$/.test(program) && /^-\w*c$/.test(flag) ? (line ?? null) : null;
}

/** The command as a person would type it. */
export function showCommand(command: Command): string {
  return (command[0] === SHELL && command.length === 3 && shellLineOf(command)) || command.map(quoteWord).join(" ");
}

export function quoteWord(word: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Every word that the command mentions, those of a shell line too. For recognising programs and files, not for running. */
export function wordsOf(command: Command): string[] {
  const line = shellLineOf(command);
  if (line === null) return [...command];
  const words = line.match(/(?:"[^"]*"|'[^']*'|[^\s;&|<>()"'])+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

import { existsSync } from "node:fs";
import { SetupError } from "./errors.ts";

/** A program and its arguments. No shell reads it unless it names one. */
export type Command = readonly string[];

const SHELL = existsSync("/bin/bash") ? "/bin/bash" : "/bin/sh";

export const SHELL_NAME = /(^|\/)(ba|da|z)?sh$/;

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
  return SHELL_NAME.test(program) && /^-\w*c$/.test(flag) ? (line ?? null) : null;
}

/** The command as a person would type it. */
export function showCommand(command: Command): string {
  return (command[0] === SHELL && command.length === 3 && shellLineOf(command)) || command.map(quoteWord).join(" ");
}

export function quoteWord(word: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The command reads from descriptor 3 and writes to 4, so that what a project's code prints disturbs neither. */
export function onSpareDescriptors(command: Command): Command {
  return ["sh", "-c", 'exec "$@" 3<&0 4>&1 <>/dev/null >&0 2>&0', "sh", ...command];
}

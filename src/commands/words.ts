import { type Command, shellLineOf } from "../core/command.ts";

const WORD = /(?:"(?:[^"\\]|\\[\s\S])*"|'[^']*'|\\.|[^\s;&|<>()"'\\])+/g;

/** The words of a line as they are written, whatever lies between them. It needs no grammar. */
export function splitWords(line: string): string[] {
  return line.match(WORD) ?? [];
}

/** Whether a line is one command, and splitting it is all that a grammar could do. */
export function isPlainLine(line: string): boolean {
  const expands = (word: string): boolean => /^[#!]|[$`]/.test(word.replace(/'[^'"]*'/g, "_"));
  return /^[ \t]*$/.test(line.replace(WORD, "")) && !splitWords(line).some(expands);
}

export function unquote(word: string): string {
  return word.replace(
    /"((?:[^"\\]|\\.)*)"|'([^']*)'|\\(.)/gs,
    (_, double?: string, single?: string, escaped = "") => double?.replace(/\\(["\\$`])/g, "$1") ?? single ?? escaped,
  );
}

/** Every word that the command mentions, those of a shell line too. For recognising programs and files, not for running. */
export function wordsOf(command: Command): string[] {
  const line = shellLineOf(command);
  return line === null ? [...command] : splitWords(line).map(unquote);
}

import { basename } from "node:path";
import { type Command, SHELL_NAME } from "../core/command.ts";
import type { CommandFolder, Expansion } from "./expansion.ts";
import { expandMake } from "./makefile.ts";
import { expandPackageScript } from "./package-scripts.ts";
import { type ShellStep, stepsOf } from "./steps.ts";

export const MAX_EXPANSION_DEPTH = 5;

/** What a step comes to that only starts a package script or a target of make. */
export function expandTask({ words, respell }: ShellStep, cwd: CommandFolder): Expansion | null {
  const start = words.findIndex((word) => !/^(\w+=|(env|cross-env)$)/.test(word));
  const task = words.slice(start);
  const expansion = expandPackageScript(task, cwd) ?? expandMake(task, cwd);
  const assignments = words.slice(0, start).filter((word) => word.includes("="));
  if (!expansion || assignments.length === 0) return expansion;
  return { ...expansion, setUp: [`export ${respell(assignments)}`, ...expansion.setUp] };
}

/** The same for a shell script that takes no arguments and is a plain list of commands. */
export async function expandScript(words: Command, cwd: CommandFolder): Promise<Expansion | null> {
  const text = words.length === (SHELL_NAME.test(basename(words[0] ?? "")) ? 2 : 1) ? scriptOf(words, cwd) : null;
  if (text === null || /\$\{?[0-9@*#?]|\b(exit|trap|exec)\b/.test(text)) return null;
  return (await stepsOf(text)).length > 0 ? { setUp: [], before: [], line: text, after: [], folder: cwd.path } : null;
}

/** The text of the project's shell script that these words start. */
export function scriptOf([program = "", argument = ""]: Command, cwd: CommandFolder): string | null {
  if (SHELL_NAME.test(basename(program))) return cwd.text(argument) || null;
  const text = cwd.text(program);
  return hasShellShebang(text) ? text : null;
}

export function hasShellShebang(text: string): boolean {
  return /^#!.*\b(ba|da|z)?sh\b/.test(text);
}

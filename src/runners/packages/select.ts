import { expandTask, MAX_EXPANSION_DEPTH } from "../../commands/expand.ts";
import { type ShellStep, stepsOf } from "../../commands/steps.ts";
import { type Command, shellCommand, showCommand } from "../../core/command.ts";
import { directCalls } from "../calls.ts";
import { runnerNamed } from "../facts.ts";
import { TASK_RUNNERS, taskLauncherLength } from "../tools/task-runners.ts";
import type { WorkingFolder } from "../working-folder.ts";
import type { AffectedPackages } from "./affected.ts";
import type { ProjectPackage } from "./layout.ts";
import type { PackageSelection } from "./selection.ts";

/** A build stays whole, since the packages that are tested need those that they depend on. */
const CHECKING_TASK = /(?<![a-z])(tests?|e2e|spec|lint|(type)?check)(?![a-z])|^t$/i;
const SUBSHELL = /\( [^()]* \)/;
const LEAKS = /(^|[;&]\s*)(cd|export) /;

/** `suite` without the spared packages, as far as its runners and task runners can be told so. */
export async function selectPackages(suite: Command, cwd: WorkingFolder, affected: AffectedPackages): Promise<Command> {
  if (affected.layout.packages.size === 1) return suite;
  // One step of a suite comes after its preparation, in subshells. Those stay as they are, and each reads as one word.
  const subshells: string[] = [];
  let plain = showCommand(suite);
  while (SUBSHELL.test(plain)) plain = plain.replace(SUBSHELL, (text) => `darn-subshell-${subshells.push(text) - 1}-`);
  const line = await selectIn(plain, cwd, affected, 0);
  if (line === null) return suite;
  return shellCommand(
    subshells.reduceRight((text, inner, at) => text.replace(`darn-subshell-${at}-`, () => inner), line),
  );
}

/** Null where nothing changes. */
async function selectIn(
  line: string,
  start: WorkingFolder,
  affected: AffectedPackages,
  depth: number,
): Promise<string | null> {
  const steps = await stepsOf(line);
  const texts: string[] = [];
  let cwd = start;
  for (const step of steps) {
    if (step.words[0] === "cd") cwd = cwd.at(step.words[1] ?? ".");
    const [, body = "", joint = ""] = /^(.*?)(\s*(?:&&|;)?\s*)$/s.exec(step.text) ?? [];
    // A redirection or a pipe would be lost.
    const isPlain = !/[<>|&]/.test(body.replace(/"[^"]*"|'[^']*'/g, ""));
    const selected = isPlain ? await selectInStep(step, cwd, affected, depth, step === steps.at(-1)) : null;
    texts.push(selected === null ? step.text : selected + joint);
  }
  return texts.some((text, at) => text !== steps[at]?.text) ? texts.join("") : null;
}

async function selectInStep(
  step: ShellStep,
  cwd: WorkingFolder,
  affected: AffectedPackages,
  depth: number,
  isLast: boolean,
): Promise<string | null> {
  const task = depth < MAX_EXPANSION_DEPTH ? expandTask(step, cwd) : null;
  if (!task) {
    const line = selectedStarts(step.words, selectionAt(cwd, affected))?.map(step.respell).join(" && ");
    return line && line !== step.respell(step.words) ? line : null;
  }
  // The script takes the step's place, so it may not change the shell for the steps after it.
  if (!isLast && (task.setUp.length > 1 || LEAKS.test(task.line))) return null;
  const line = await selectIn(task.line, cwd.at(task.folder), affected, depth + 1);
  return line && [...task.setUp, ...task.before, line, ...task.after].join(" && ");
}

function isChecking(word: string): boolean {
  return CHECKING_TASK.test(word) || runnerNamed(word) !== undefined;
}

function selectedStarts(words: Command, selection: PackageSelection): Command[] | null {
  for (const tool of words.some(isChecking) ? TASK_RUNNERS : []) {
    const length = taskLauncherLength(tool, words);
    const starts = length > 0 ? tool.select(words.slice(length), selection) : null;
    if (starts) return starts.map((args) => [...words.slice(0, length), ...args]);
  }
  const [call] = selection.spared.length > 0 ? directCalls(words, selection.cwd) : [];
  const args = call?.runner.selectPackages?.(call, selection);
  return call && args ? [call.withArguments(args)] : null;
}

function selectionAt(cwd: WorkingFolder, { layout, spared }: AffectedPackages): PackageSelection {
  const here = cwd.folder;
  const isListed = ({ workspace, importPath }: ProjectPackage): boolean =>
    workspace === here || importPath !== undefined;
  const listed = layout.within(here).filter(isListed);
  return {
    cwd,
    spared: listed.filter((found) => spared.includes(found)),
    kept: listed.filter((found) => !spared.includes(found)),
  };
}

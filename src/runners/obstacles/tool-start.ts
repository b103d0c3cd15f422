import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expandTask, MAX_EXPANSION_DEPTH } from "../../commands/expand.ts";
import { stepsOf } from "../../commands/steps.ts";
import { quoteWord, SHELL_NAME, showCommand } from "../../core/command.ts";
import { succeeded } from "../../core/execution.ts";
import { namesIn } from "../../core/folder-names.ts";
import { isWithin } from "../../core/paths.ts";
import { clip, lastLines, unique } from "../../core/text.ts";
import { isManifest, languageOf } from "../../languages/index.ts";
import { findInSandbox, findProgram } from "../../sandbox/find-program.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { spoiling } from "../stand-ins/index.ts";
import { WorkingFolder } from "../working-folder.ts";
import { comparableLines, type Experiment } from "./experiment.ts";
import { isShown } from "./hidden-paths.ts";
import { errorLines, errorWords, type FailedRun, type Obstacle } from "./obstacle.ts";

const MISSING_PROGRAM =
  /([^\s:'‘]+)['’]?: (?:command not found|not found|No such file or directory|Permission denied)$/m;
const BAD_SYNTAX = /pars|syntax|unexpected|invalid|expected|\.\w+:\d/i;
const MAX_TOOLS = 4;

/** `isCertain` where darn knows the very thing that it lacks. */
type ToolObstacle = Obstacle & { isCertain: boolean };

/**
 * A tool of the command that cannot start: asked only for its version it fails with the same words, and it does so
 * with the project's source spoilt too. No repair of the source could change that.
 */
export async function toolThatCannotStart(
  workspace: Workspace,
  { command, run }: FailedRun,
  experiment: Experiment,
): Promise<ToolObstacle | null> {
  const { ending, output } = run.execution;
  if (ending.kind !== "exited" || !output.trim() || run.tests.length > 0 || blamesProject(output, workspace))
    return null;
  const printed = new Set(comparableLines(output));
  const failsAlike = async (tool: string, isSpoilt: boolean): Promise<string | null> => {
    const patch = isSpoilt ? spoiling(workspace.snapshot.files, [{ source: "." }], []) : [];
    const { execution } = await experiment.repeat(() => ({ command: [tool, "--version"], patch }));
    const lines = comparableLines(execution.output);
    return !succeeded(execution) && lines.length > 0 && lines.every((line) => printed.has(line))
      ? execution.output
      : null;
  };

  for (const tool of (await toolsOf(showCommand(command), new WorkingFolder(workspace), 0)).slice(0, MAX_TOOLS)) {
    const file = findInSandbox(tool, workspace);
    if (!file || workspace.snapshot.resolve(file)) continue;
    const said = (await failsAlike(tool, false)) && (await failsAlike(tool, true));
    if (said) return cannotStart(tool, file, said, workspace);
  }
  return null;
}

/** A program that the shell did not find. One that a script of the project names may be a slip, and so a bug. */
export function missingProgram({ run }: FailedRun, { environment, project, sandbox }: Workspace): Obstacle | null {
  const { ending, output } = run.execution;
  const program = MISSING_PROGRAM.exec(clip(lastLines(output, 3), 500))?.[1];
  if (ending.kind !== "exited" || ![126, 127].includes(ending.status) || !program) return null;
  if (sandbox.findProgram && !program.includes("/") && findProgram(program, environment.PATH, project.cwd)) {
    return {
      cause: `did not run: ${program} is on this machine, but not in the sandbox's image.`,
      nextStep: "Name an image that has it with `--image`.",
    };
  }
  if (/: (line )?\d+: /.test(output) && !/^(\/\S+\/)?(ba|da)?sh: /m.test(output)) return null;
  return {
    cause: `did not run: the command ${program} was not found, or is not executable.`,
    nextStep: "Check its spelling, install it, or activate the environment that has it.",
  };
}

function blamesProject(output: string, { snapshot }: Workspace): boolean {
  const named = errorWords(output).flatMap((word) => snapshot.resolve(word) ?? []);
  return named.some((path) => languageOf(path) !== null || BAD_SYNTAX.test(output));
}

/** The programs that a line starts, those of package scripts and targets of make included. */
async function toolsOf(line: string, cwd: WorkingFolder, depth: number): Promise<string[]> {
  const tools: string[] = [];
  for (const step of await stepsOf(line)) {
    const task = depth < MAX_EXPANSION_DEPTH ? expandTask(step, cwd) : null;
    tools.push(step.words.find((word) => !/^(\w+=|(env|exec)$)/.test(word)) ?? "sh");
    if (task) tools.push(...(await toolsOf(task.line, cwd.at(task.folder), depth + 1)));
  }
  return unique(tools).filter((tool) => !SHELL_NAME.test(tool));
}

function cannotStart(tool: string, file: string, said: string, workspace: Workspace): ToolObstacle {
  const lines = errorLines(said).filter(Boolean);
  const complaint =
    lines.find((line) => /error\b.*\w|cannot|not found/i.test(line) && !/^throw /.test(line)) ?? lines[0];
  const folder = unlentFolderOf(file, workspace);
  return {
    cause: `did not run: ${tool} cannot start in the sandbox (${clip(complaint ?? said, 200)}).`,
    nextStep: folder
      ? `If the project's code may read the rest of that tool, pass \`--allow-path ${quoteWord(folder)}\`.`
      : `See that \`${tool} --version\` works in this folder. If it does, name what it reads with \`--allow-path\` or \`--allow-env\`.`,
    isCertain: folder !== null,
  };
}

/** The checkout or unpacked archive that a program is part of, where commands see only the program's own folder. */
function unlentFolderOf(program: string, workspace: Workspace): string | null {
  if (workspace.sandbox.name === "none" || !existsSync(program)) return null;
  const own = dirname(realpathSync(program));
  const above = [dirname(own), join(own, "../..")];
  const folder = basename(own) === "bin" ? above[0] : [own, ...above].find((each) => namesIn(each).some(isManifest));
  const home = workspace.environment.HOME ?? "/";
  const tooMuch = [join(home, ".local"), workspace.project.root];
  return folder && !isShown(folder, workspace) && !tooMuch.some((path) => isWithin(folder, path)) ? folder : null;
}

import { expandTask, MAX_EXPANSION_DEPTH } from "../commands/expand.ts";
import { type ShellStep, stepsOf } from "../commands/steps.ts";
import { isLinting } from "../commands/wrappers.ts";
import { type Command, quoteWord, shellCommand, shellLineOf } from "../core/command.ts";
import { RUNNERS } from "./tools/index.ts";
import type { Runner, RunnerCall } from "./tools/runner.ts";
import type { WorkingFolder } from "./working-folder.ts";

/** Where a command starts a runner. `withArguments` does all that came before, starts it with other arguments, and ends. */
export type FoundCall<Result = Command> = RunnerCall & {
  runner: Runner;
  withArguments(args: readonly string[]): Result;
};

/** In the order of the table of runners. It looks through shell lines, package scripts and simple Makefiles. */
export async function callsOf(command: Command, cwd: WorkingFolder): Promise<FoundCall[]> {
  const line = shellLineOf(command);
  const direct = line === null ? directCalls(command, cwd) : [];
  if (direct.length > 0) return direct;
  const calls = await callsIn(line ?? command.map(quoteWord).join(" "), cwd, 0);
  return calls
    .map((call) => rewritten(call, (text) => (line === null ? shellCommand(text) : command.with(2, text))))
    .sort((a, b) => RUNNERS.indexOf(a.runner) - RUNNERS.indexOf(b.runner));
}

export async function callsOfRunner(runner: Runner, command: Command, cwd: WorkingFolder): Promise<FoundCall[]> {
  return (await callsOf(command, cwd)).filter((call) => call.runner === runner);
}

export function directCalls(words: Command, cwd: WorkingFolder): FoundCall[] {
  return RUNNERS.flatMap((runner): FoundCall | [] => {
    const launcher = words.slice(0, runner.launcherLength(words));
    const args = words.slice(launcher.length);
    return launcher.length > 0 ? { runner, launcher, args, cwd, withArguments: (next) => [...launcher, ...next] } : [];
  });
}

function rewritten<From, To>(call: FoundCall<From>, rewrite: (result: From) => To): FoundCall<To> {
  return { ...call, withArguments: (args) => rewrite(call.withArguments(args)) };
}

async function callsIn(line: string, start: WorkingFolder, depth: number): Promise<FoundCall<string>[]> {
  const calls: FoundCall<string>[] = [];
  let cwd = start;
  let preparation = "";
  for (const step of await stepsOf(line)) {
    const before = preparation;
    if (step.words[0] === "cd") cwd = cwd.at(step.words[1] ?? ".");
    if (!onlyChecks(step)) preparation += step.text;
    for (const call of await callsOfStep(step, cwd, depth)) calls.push(rewritten(call, (text) => before + text));
  }
  return calls;
}

/** A linter or another runner leaves nothing that tests need, and would stop them by failing. */
function onlyChecks({ words, text }: ShellStep): boolean {
  const isCheck = isLinting(words) || RUNNERS.some((runner) => runner.launcherLength(words) > 0);
  return isCheck && /(&&|;|\n)$/.test(text.replace(/ {1,20}$/, ""));
}

async function callsOfStep(step: ShellStep, cwd: WorkingFolder, depth: number): Promise<FoundCall<string>[]> {
  const task = expandTask(step, cwd);
  if (!task) return directCalls(step.words, cwd).map((call) => rewritten(call, step.respell));
  const calls = depth < MAX_EXPANSION_DEPTH ? await callsIn(task.line, cwd.at(task.folder), depth + 1) : [];
  return calls.map((call) => rewritten(call, (text) => [...task.setUp, ...task.before, text].join(" && ")));
}

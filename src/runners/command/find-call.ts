import { type Command, quoteWord, shellCommand, shellLineOf } from "../../core/command.ts";
import type { Place } from "../place.ts";
import { RUNNERS } from "../tools/index.ts";
import type { Invocation, Runner } from "../tools/runner.ts";
import { type Step, stepsOf } from "./shell-line.ts";
import { expandWrapper, isLinting, MAX_WRAPPING_DEPTH } from "./wrappers.ts";

/** Where a command starts a runner. */
export type Call = Invocation & {
  /** The command that does all that came before, then starts the runner with other arguments, and ends. */
  withArguments(args: readonly string[]): Command;
};

type Site = Invocation & { spell(args: readonly string[]): string };

/** Looks through shell lines, package scripts and simple Makefiles. */
export function callsOf(runner: Runner, command: Command, place: Place): Call[] {
  const line = shellLineOf(command);
  const direct = line === null ? invocationOf(runner, command, place) : null;
  if (direct) return [{ ...direct, withArguments: (args) => [...direct.launcher, ...args] }];
  return sitesIn(line ?? command.map(quoteWord).join(" "), runner, place, 0).map(({ spell, ...invocation }) => ({
    ...invocation,
    withArguments: (args) => (line === null ? shellCommand(spell(args)) : command.with(2, spell(args))),
  }));
}

function invocationOf(runner: Runner, words: Command, place: Place): Invocation | null {
  const length = runner.launcherLength(words);
  return length > 0 ? { launcher: words.slice(0, length), args: words.slice(length), place } : null;
}

function sitesIn(line: string, runner: Runner, start: Place, depth: number): Site[] {
  let place = start;
  let preparation = "";
  return stepsOf(line).flatMap((step) => {
    const before = preparation;
    if (step.words[0] === "cd") place = place.at(step.words[1] ?? ".");
    if (!onlyChecks(step)) preparation += step.text;
    return sitesOf(step, runner, place, depth).map((site) => ({ ...site, spell: (args) => before + site.spell(args) }));
  });
}

/** A linter or another runner leaves nothing that tests need, and would stop them by failing. */
function onlyChecks({ words, text }: Step): boolean {
  const isCheck = isLinting(words) || RUNNERS.some((runner) => runner.launcherLength(words) > 0);
  return isCheck && /(&&|;|\n)$/.test(text.replace(/ {1,20}$/, ""));
}

function sitesOf(step: Step, runner: Runner, place: Place, depth: number): Site[] {
  const { words, respell } = step;
  const expansion = expandWrapper(step, place);
  if (!expansion) {
    const invocation = invocationOf(runner, words, place);
    return invocation ? [{ ...invocation, spell: (args) => respell([...invocation.launcher, ...args]) }] : [];
  }
  if (depth === MAX_WRAPPING_DEPTH) return [];
  const setUp = [...expansion.setUp, ...expansion.before];
  return sitesIn(expansion.line, runner, expansion.place, depth + 1).map((site) => ({
    ...site,
    spell: (args) => [...setUp, site.spell(args)].join(" && "),
  }));
}

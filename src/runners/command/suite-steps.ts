import { basename } from "node:path";
import { type Command, quoteWord, shellCommand, shellLineOf } from "../../core/command.ts";
import type { TestRun } from "../../core/test-run.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { Place } from "../place.ts";
import { RUNNERS } from "../tools/index.ts";
import type { Expansion } from "./expansion.ts";
import { type Step, stepsOf } from "./shell-line.ts";
import { expandWrapper, isLinting, MAX_WRAPPING_DEPTH } from "./wrappers.ts";

/** One thing that a suite checks. */
export type SuiteStep = {
  /** As the project spells it. */
  label: string;
  /** Runs it alone, after the builds and other preparation that come before it. */
  command: Command;
  /** `script`: a shell script or Makefile whose own steps could not be read. */
  kind: "runner" | "linter" | "script" | "program";
  /** The known runner that it starts. */
  runner: string | null;
  /** Whether `command` tells that runner to go on after a failure, which the suite does not. */
  goesFurther: boolean;
};

/** `lines` are shell commands that run in turn, the step's own last. */
type Found = Omit<SuiteStep, "command"> & { lines: string[]; isPreparation: boolean };
type Reading = { found: Found[]; preparation: string[] };

const CHANGES_SHELL = /^(cd|export|unset|source|\.)$/;
/** The sandbox has the user's packages, and no network. */
const INSTALLS = /\b(pip3?|npm|pnpm|yarn|poetry|uv|bundle|go mod) (install|ci|sync|download)\b/;
const NAMED_AS_CHECK = /(?<![a-z])(tests?|check|e2e|spec|smoke|verify|diff|cmp|grep)(?![a-z])/i;
const SHELL = /^(ba|da|z)?sh$/;

/**
 * The steps of a suite, through shell lines, package scripts with their hooks, Makefiles and plain shell scripts. In
 * `build && unit && e2e`, a red `unit` hides `e2e`; its step is `build && e2e`. `run` is a run of the whole.
 */
export function stepsOfSuite(workspace: Workspace, suite: Command, run: TestRun): SuiteStep[] {
  const line = shellLineOf(suite) ?? suite.map(quoteWord).join(" ");
  const { found } = read(line, new Place(workspace), run, 0);
  return found
    .filter(({ isPreparation }, index) => !isPreparation || index === found.length - 1)
    .map(({ lines, isPreparation: _, ...step }) => ({ ...step, command: shellCommand(lines.join(" && ")) }));
}

function read(line: string, start: Place, run: TestRun, depth: number): Reading {
  const steps = stepsOf(line).map((step) => ({ ...step, text: step.text.replace(/\s*(&&|;)?\s*(#.*\s*)*$/, "") }));
  if (line.trim() && (steps.length === 0 || steps.some(({ text }) => /[|&]$/.test(text)))) {
    return { found: [{ ...UNREAD, label: line, lines: [subshell([`${line}\n`])] }], preparation: [] };
  }
  const reading: Reading = { found: [], preparation: [] };
  let place = start;
  for (const step of steps) {
    const { words, text } = step;
    if (words[0] === "set" || INSTALLS.test(text)) continue;
    if (words[0] === "cd") place = place.at(words[1] ?? ".");
    const changesShell = CHANGES_SHELL.test(words[0] ?? "") || words.every((word) => /^\w+=/.test(word));
    const inner = changesShell ? { found: [], preparation: [text] } : readStep(step, place, run, depth);
    reading.found.push(...after(reading.preparation, inner.found));
    reading.preparation.push(...inner.preparation);
  }
  return reading;
}

const UNREAD = { kind: "script", runner: null, goesFurther: false, isPreparation: false } as const;

function after(preparation: readonly string[], found: readonly Found[]): Found[] {
  return found.map((step) => ({ ...step, lines: [...preparation, ...step.lines] }));
}

/** Without the spaces, one inside another would be `((…))`, which bash reads as arithmetic. */
function subshell(lines: readonly string[]): string {
  return `( ${lines.join(" && ")} )`;
}

function readStep(step: Step, place: Place, run: TestRun, depth: number): Reading {
  const mayExpand = depth < MAX_WRAPPING_DEPTH && !isLinting(step.words);
  const expansion = mayExpand ? (expandWrapper(step, place) ?? expandScript(step.words, place)) : null;
  if (!expansion) {
    const found = leafOf(step, place, run);
    return { found: [found], preparation: found.isPreparation ? [step.text] : [] };
  }
  const { setUp, before, line, after: hooks } = expansion;
  const parts = [...before, line, ...hooks].map((part) => read(part, expansion.place, run, depth + 1));
  const found: Found[] = [];
  const preparation = [...setUp];
  for (const part of parts) {
    found.push(...after(preparation, part.found));
    if (part.preparation.length > 0) preparation.push(subshell(part.preparation));
  }
  // A wrapper's `cd` and variables end with it.
  return { found, preparation: preparation.length > setUp.length ? [subshell(preparation)] : [] };
}

function leafOf({ words, text, respell }: Step, place: Place, run: TestRun): Found {
  const runner = RUNNERS.find((known) => known.launcherLength(words) > 0);
  if (runner) {
    const length = runner.launcherLength(words);
    const launcher = words.slice(0, length);
    const args = runner.keepGoing?.({ launcher, args: words.slice(length), place }, run);
    const lines = [args ? respell([...launcher, ...args]) : text];
    return {
      label: text,
      lines,
      kind: "runner",
      runner: runner.name,
      goesFurther: Boolean(args),
      isPreparation: false,
    };
  }
  const isScript = scriptOf(words, place) !== null || /^(make|(ba|da|z)?sh)$/.test(basename(words[0] ?? ""));
  const kind = isLinting(words) ? "linter" : isScript ? "script" : "program";
  return {
    ...UNREAD,
    label: text,
    lines: [text],
    kind,
    isPreparation: kind !== "linter" && !NAMED_AS_CHECK.test(text),
  };
}

/** A script that takes no arguments and is a plain list of commands. */
function expandScript(words: Command, place: Place): Expansion | null {
  const text = words.length === (SHELL.test(basename(words[0] ?? "")) ? 2 : 1) ? scriptOf(words, place) : null;
  const isPlain = text !== null && !/\$\{?[0-9@*#?]|\b(exit|trap|exec)\b/.test(text) && stepsOf(text).length > 0;
  return isPlain ? { setUp: [], before: [], line: text, after: [], place } : null;
}

/** The text of the project's shell script that these words start. */
function scriptOf([program = "", argument = ""]: Command, place: Place): string | null {
  if (SHELL.test(basename(program))) return place.text(argument) || null;
  const text = place.text(program);
  return /^#!.*\b(ba|da|z)?sh\b/.test(text) ? text : null;
}

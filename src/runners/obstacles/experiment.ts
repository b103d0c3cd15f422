import type { Command } from "../../core/command.ts";
import { type Execution, succeeded } from "../../core/execution.ts";
import type { Patch } from "../../core/patch.ts";
import { type LoadError, type TestResult, type TestRun, testsWith } from "../../core/test-run.ts";
import { laterRunLimits } from "../../core/time-limits.ts";
import { readTraces } from "../../languages/traces.ts";
import { TEMPORARY } from "../../sandbox/mounts.ts";
import type { Copy } from "../../workspace/copy.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { runTests, type TestOptions } from "../run-tests.ts";
import type { FailedRun } from "./obstacle.ts";

/** What failed in a run: a test, a file that did not load, or else the command as a whole. */
export type FailedPart = TestResult | LoadError | Execution;

/** How a repeat differs from the run. It never holds anything of the user's that the sandbox keeps out. */
export type RunVariation = Pick<TestOptions, "env" | "placeholders"> & { command?: Command; patch?: Patch };

/** A program says this much of what it can do without. */
const WARNING = /\b(?:[Ww]arn(?:ing)?|[Nn]otice)[\]:]|\b(?:WARN|WARNING|INFO)\b[\]: ]/;

export function failedParts(run: TestRun): FailedPart[] {
  const told = [...testsWith("failed", run), ...run.loadErrors];
  return told.length > 0 || succeeded(run.execution) ? told : [run.execution];
}

export function textOfPart(part: FailedPart): string {
  return "output" in part ? part.output : part.message;
}

/** Repeats a failed run in the sandbox with one thing changed, to see which failures depend on that thing. */
export class Experiment {
  /** A repeat with nothing changed. */
  private control: Promise<TestRun> | undefined;

  constructor(
    private readonly workspace: Pick<Workspace, "withFreshCopy" | "sandbox">,
    private readonly failed: FailedRun,
  ) {}

  repeat(vary: (copy: Copy) => RunVariation, afterwards?: (copy: Copy) => void): Promise<TestRun> {
    const { command: original, patch: applied, run } = this.failed;
    return this.workspace.withFreshCopy(applied, async (copy) => {
      const { command = original, patch = [], ...options } = vary(copy);
      copy.write(patch);
      const repeated = await runTests(copy, command, { ...laterRunLimits(run.execution, null), ...options });
      afterwards?.(copy);
      return repeated;
    });
  }

  /** The paths in /tmp that the command makes itself. They exist outside only because the user has run it too. */
  async temporariesAmong(paths: readonly string[]): Promise<string[]> {
    const routes = paths.flatMap((path) =>
      TEMPORARY.filter((top) => path.startsWith(`${top}/`)).map((top) => ({ path, route: path.slice(top.length) })),
    );
    if (routes.length === 0 || !this.workspace.sandbox.keepsPaths) return [];
    let made: string[] = [];
    const noteMade = (copy: Copy): void => {
      made = routes.filter(({ route }) => copy.hasTemporary(route)).map(({ path }) => path);
    };
    this.control = this.repeat(() => ({}), noteMade);
    await this.control;
    return made;
  }

  /** The parts that end in another way with the variation, though without it they fail alike each time. */
  async changedBy(vary: (copy: Copy) => RunVariation, parts: readonly FailedPart[]): Promise<FailedPart[]> {
    const varied = await this.repeat(vary);
    const changes = parts.map((part) => ({ part, gone: linesGone(part, varied) })).filter(({ gone }) => gone.length);
    if (changes.length === 0) return [];
    this.control ??= this.repeat(() => ({}));
    const control = await this.control;
    const isSteady = ({ part, gone }: (typeof changes)[number]): boolean => {
      const again = linesOf(counterpart(part, control) ?? part);
      return gone.some((line) => again.has(line));
    };
    return changes.filter(isSteady).map(({ part }) => part);
  }
}

/** The lines of a text, without the addresses and times that differ from run to run. */
export function comparableLines(text: string): string[] {
  const lines = text.replace(/0x[\da-f]+|\d+\.\d+|\d+ ?m?s\b/g, "").split("\n");
  return lines.map((line) => line.trim()).filter(Boolean);
}

function linesGone(part: FailedPart, varied: TestRun): string[] {
  const other = counterpart(part, varied);
  const crash = crashOf(part);
  if (!other || (crash !== null && crash === crashOf(other))) return [];
  const kept = linesOf(other);
  return [...linesOf(part)].filter((line) => !kept.has(line) && !WARNING.test(line));
}

/** The errors with which a part ends, whatever it printed on the way. Null where it shows no trace. */
function crashOf(part: FailedPart): string | null {
  const text = textOfPart(part);
  const traces = readTraces(text);
  return traces.length > 0
    ? JSON.stringify([traces, comparableLines(text).at(-1), "output" in part && part.ending])
    : null;
}

/** A test that the other run did not reach has none, and shows nothing. */
function counterpart(part: FailedPart, run: TestRun): FailedPart | undefined {
  if ("output" in part) return run.execution;
  if ("id" in part) return run.tests.find(({ id }) => id === part.id);
  return run.loadErrors.find(({ file }) => file === part.file) ?? { file: part.file, message: "" };
}

function linesOf(part: FailedPart): Set<string> {
  const ending = "output" in part ? [JSON.stringify(part.ending)] : [];
  return new Set([...ending, ...comparableLines(textOfPart(part))]);
}

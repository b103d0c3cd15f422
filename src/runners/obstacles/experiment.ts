import type { Command } from "../../core/command.ts";
import { type Execution, succeeded } from "../../core/execution.ts";
import { once } from "../../core/once.ts";
import type { Patch } from "../../core/patch.ts";
import { type LoadError, type TestResult, type TestRun, testsWith } from "../../core/test-run.ts";
import { laterRunLimits } from "../../core/time-limits.ts";
import type { Copy } from "../../workspace/copy.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { runTests, type TestOptions } from "../run-tests.ts";
import type { FailedRun } from "./obstacle.ts";

/** What failed in a run: a test, a file that did not load, or else the command as a whole. */
export type FailedPart = TestResult | LoadError | Execution;

/** How a repeat differs from the run. It never holds anything of the user's that the sandbox keeps out. */
export type RunVariation = Pick<TestOptions, "env" | "placeholders"> & { command?: Command; patch?: Patch };

export function failedParts(run: TestRun): FailedPart[] {
  const told = [...testsWith("failed", run), ...run.loadErrors];
  return told.length > 0 || succeeded(run.execution) ? told : [run.execution];
}

export function textOfPart(part: FailedPart): string {
  return "output" in part ? part.output : part.message;
}

/** Repeats a failed run in the sandbox with one thing changed, to see which failures depend on that thing. */
export class Experiment {
  private readonly control = once(() => this.repeat(() => ({})));

  constructor(
    private readonly workspace: Pick<Workspace, "withFreshCopy">,
    private readonly failed: FailedRun,
  ) {}

  repeat(vary: (copy: Copy) => RunVariation): Promise<TestRun> {
    const { command: original, patch: applied, run } = this.failed;
    return this.workspace.withFreshCopy(applied, (copy) => {
      const { command = original, patch = [], ...options } = vary(copy);
      copy.write(patch);
      return runTests(copy, command, { ...laterRunLimits(run.execution, null), ...options });
    });
  }

  /** The parts that end in another way with the variation, though without it they fail alike each time. */
  async changedBy(vary: (copy: Copy) => RunVariation, parts: readonly FailedPart[]): Promise<FailedPart[]> {
    const varied = await this.repeat(vary);
    const changes = parts.map((part) => ({ part, gone: linesGone(part, varied) })).filter(({ gone }) => gone.length);
    if (changes.length === 0) return [];
    const control = await this.control();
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
  if (!other) return [];
  const kept = linesOf(other);
  return [...linesOf(part)].filter((line) => !kept.has(line));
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

import { type Command, shellCommand, showCommand } from "../../core/command.ts";
import { SetupError } from "../../core/errors.ts";
import { describeEnding } from "../../core/execution.ts";
import type { Failure } from "../../core/failure.ts";
import { testsWith } from "../../core/test-run.ts";
import { listOf } from "../../core/text.ts";
import { reproduceFromReport } from "../../reproduce/from-report.ts";
import { type Reproduction, reproduce } from "../../reproduce/index.ts";
import { findSuite } from "../../runners/index.ts";
import { refuseIfNoSourceIsRead } from "../../runners/stand-ins/index.ts";
import type { Case } from "../case.ts";
import type { Context } from "../context.ts";

/** Finds the failure, from the user's command or else from the report's words. A model may find it later. */
export async function reproduceStage(context: Context, bug: Case): Promise<void> {
  const { workspace, settings, emit } = context;
  const { command, text } = bug.report;
  const seconds = settings.commandTimeout ?? null;
  emit({ type: "stage", stage: "reproduce", detail: command ? showCommand(command) : "from the report" });
  bug.suite = await suiteFor(context, command);
  if (bug.report.isQuestion) return;

  const seen = command && (await reproduce(workspace, { command, author: "user", files: [] }, seconds));
  if (seen?.kind === "fails") refuseIfNoSourceIsRead(seen.failure);
  if (command && seen && (seen.kind !== "passes" || !text)) return takeReproduction(context, bug, command, seen);
  if (command) {
    emit({ type: "note", text: "It passes, so the report is of something that it does not test yet." });
    bug.suite ??= command;
  }
  bug.failure = await reproduceFromReport(workspace, bug.report, command ? null : bug.suite, seconds);
  if (bug.failure) announce(context, bug.failure);
}

export function takeReproduction(context: Context, bug: Case, command: Command, seen: Reproduction): void {
  if (seen.kind === "passes") {
    bug.noFailure = { kind: "passes", command, runs: seen.runs.length };
    return;
  }
  bug.failure = seen.failure;
  announce(context, seen.failure);
  if (seen.kind === "flaky") bug.noFailure = { kind: "flaky", command };
}

export async function suiteFor({ workspace, settings }: Context, check: Command | null): Promise<Command | null> {
  if (settings.suite === "none") return null;
  return settings.suite ? shellCommand(settings.suite) : findSuite(workspace, check);
}

/** The check of a run that was given none. `alternative` says what the user could give. */
export async function suiteAsCheck(context: Context, alternative: string): Promise<Command> {
  const suite = await suiteFor(context, null);
  if (!suite) throw new SetupError("No check was given, and no test suite was found to run.", alternative);
  return suite;
}

function announce({ emit }: Context, { check, runs: [run], blockedTests, standIns = [] }: Failure): void {
  const { ending } = run.execution;
  const failed = testsWith("failed", run).map(({ id }) => id);
  const tests = failed.length > 0 ? `; failing: ${listOf(failed, 3)}` : "";
  emit({ type: "note", text: `\`${showCommand(check.command)}\` ${describeEnding(ending)}${tests}` });
  if (ending.kind === "timed-out")
    emit({ type: "warning", text: "If it is only slow, give it longer with --command-timeout." });
  if (blockedTests.length > 0) {
    emit({ type: "warning", text: `Left aside, since only the sandbox fails them: ${listOf(blockedTests)}` });
  }
  for (const { cause, nextStep } of standIns) {
    emit({ type: "warning", text: `The check ${cause}, so a patch there cannot show. ${nextStep}` });
  }
}

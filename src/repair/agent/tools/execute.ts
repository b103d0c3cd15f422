import { renameSync } from "node:fs";
import { basename, join } from "node:path";
import type { Command } from "../../../core/command.ts";
import { describeEnding, succeeded } from "../../../core/execution.ts";
import { headAndTail } from "../../../core/text.ts";
import { type ApprovalContext, approvalFor } from "../approvals/index.ts";
import type { ToolContext, ToolOutcome } from "./tool.ts";

/** Room for the lines around a command's output. */
const FRAME_CHARACTERS = 400;

/** Runs a command in the model's copy, if it may, and says what came of it. */
export async function execute(
  context: ApprovalContext & Pick<ToolContext, "runCommand" | "outputLimit" | "getCopy">,
  command: Command,
  timeoutSeconds: number,
): Promise<ToolOutcome> {
  const approval = await approvalFor(context, command);
  if (!approval.isAllowed) return { ok: false, output: approval.refusal };
  const execution = await context.runCommand(command, timeoutSeconds, approval.network);
  const room = context.outputLimit - FRAME_CHARACTERS;
  const lines = [`The command ${describeEnding(execution.ending)}.`, headAndTail(execution.output.trimEnd(), room)];
  if (execution.output.length > room) {
    const kept = join((await context.getCopy()).exchange, `output-${basename(execution.logFile)}`);
    renameSync(execution.logFile, kept);
    lines.push(`[All ${execution.outputBytes} bytes are in ${kept}, for read_file or grep.]`);
  }
  return { ok: succeeded(execution), output: [...lines, approval.terms].filter(Boolean).join("\n") };
}

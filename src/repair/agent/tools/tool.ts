import type { z } from "zod";
import type { Repair } from "../../../core/judgement.ts";
import type { Session } from "../session.ts";

/** A mistake that the model can put right. Its message becomes the call's result. */
export class ToolError extends Error {
  override readonly name = "ToolError";
}

/** How a session stopped. `question` is for the person who may resume it. `isStuck` if it saw no way on. */
export type Ending = { reason: string; by: NonNullable<Repair["stoppedBy"]>; question?: string; isStuck?: boolean };

export type Outcome = { output: string; ok?: boolean; ending?: Ending };

export type Tool<Input = unknown> = {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** `reads` may run beside others of its kind. After a crash, `executes` is reported as interrupted, and others run again. */
  effect: "reads" | "edits" | "executes" | "decides";
  isOffered?(session: Session): boolean;
  run(input: Input, session: Session): Promise<string | Outcome>;
};

export function defineTool<Input>(tool: Tool<Input>): Tool {
  return tool;
}

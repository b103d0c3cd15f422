import { z } from "zod";
import { shellCommand } from "../../../core/command.ts";
import { execute } from "./execute.ts";
import { defineTool } from "./tool.ts";

export const runCommand = defineTool({
  name: "run_command",
  description:
    "Run a shell command in the sandbox, with no input. Each starts afresh: files stay, but no process or `cd`.",
  input: z.object({ command: z.string() }),
  effect: "executes",
  run: ({ command }, context) => execute(context, shellCommand(command), context.commandSeconds),
});
